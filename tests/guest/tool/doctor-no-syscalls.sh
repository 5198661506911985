# SPDX-License-Identifier: GPL-2.0
# description: on a kernel without system call events, doctor names the option

load
# Such a kernel's tracefs has events, but no events/syscalls.
hidden "$TRACEFS" sh -c "mkdir $TRACEFS/events && exec kretstack doctor" >out
assert_grep '^note +tracefs .*CONFIG_FTRACE_SYSCALLS$' out
