# SPDX-License-Identifier: GPL-2.0
# description: answers come before the calls that wait, and check arms nothing

start
ksclient @chunk=13 @read 'check ksfix_twin' 'check nothing' \
	'!cp /sys/kernel/debug/kprobes/list armed' 'add nothing' 'add ksfix_leaf' start \
	"!echo leaf >$FIX/run" 'dump stats' >out
assert test ! -s armed
assert_eq "$(awk '{ printf "%s ", $1 }' out)" \
	'hello write probe probe refusal refusal probe stats channel end stack call '
assert_lines 2 '^probe id=0 function=ksfix_twin module=ksfix spec=ksfix_twin flags=1 ' out
assert_grep '^refusal error=ENOENT add nothing: .' out
assert_grep '^stats spec=ksfix_leaf state=0 calls=1 recorded=1 ' out
assert_eq "$(<"$KS/error_log")" ''
