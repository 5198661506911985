# SPDX-License-Identifier: GPL-2.0
# description: slow arming shows its progress on a terminal, and nowhere else
# programs: script

load
load_fixture ksfix
command="kretstack trace --attach kretprobe ksfix:ksfix_[su][1368]* -- true"

TERM=xterm SHELL=/bin/sh script -qec "$command" /dev/null >out
assert_match "$(<out)" $'\rkretstack: arming [0-9]+ kretprobes\e\\[K\r\e\\[K'

$command 2>err
said 'kretstack: tracing '
never_said arming
