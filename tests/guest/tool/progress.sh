# SPDX-License-Identifier: GPL-2.0
# description: slow arming shows its progress on a terminal, and nowhere else
# programs: script strace

load
load_fixture ksfix
slowly='strace -o /dev/null -P /dev/kretstack -e inject=write:delay_exit=300ms'
command="$slowly kretstack trace ksfix_leaf ksfix_inner -- true"

TERM=xterm SHELL=/bin/sh script -qec "$command" /dev/null >out
assert_contains "$(<out)" $'\rkretstack: arming 1 of 2\e[K\rkretstack: arming 2 of 2\e[K\r\e[K'

$command 2>err
said 'kretstack: tracing 2 functions'
never_said arming
