# SPDX-License-Identifier: GPL-2.0
# description: a terminal gets aligned columns, colour unless NO_COLOR is set, and progress
# programs: script

load
load_fixture ksfix
cat >calls.sh <<END
echo leaf value=-2 >$FIX/run
printf long-name >/proc/self/comm
echo leaf >$FIX/run
END
on_terminal() { TERM=xterm SHELL=/bin/sh script -qec "kretstack trace $* -- sh calls.sh" /dev/null >out; }

on_terminal ksfix_leaf
assert_contains "$(<out)" $'\e[1;31m-2 ENOENT\e[0m'
NO_COLOR=1 on_terminal ksfix_leaf
assert_lacks "$(<out)" $'\e'
assert_eq "$(grep -cE '^(sh|long-name)-[0-9]+ +\[' out) $(grep -cE '^.{16} \[' out)" '2 2'
on_terminal --attach kretprobe ksfix_{s,u}{8,16,32,64}
assert_match "$(<out)" $'\rkretstack: removing [0-9]+ probes\e\\[K\r\e\\[Kkretstack: '
