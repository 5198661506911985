# SPDX-License-Identifier: GPL-2.0
# description: on a kernel without system call events, doctor names the option
# kernels: debug

load
tool 0 doctor
assert_grep '^note +tracefs .*CONFIG_FTRACE_SYSCALLS$' out
