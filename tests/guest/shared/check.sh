# SPDX-License-Identifier: GPL-2.0
# description: check of a glob lists what it would arm and what not, and a dump counts each function

start
ksclient 'check do_idle*' 'check ksfix_?32' 'check do_i*' 'add ksfix_?32' start \
	"!echo types count=3 >$FIX/run" 'dump functions' >out
assert_grep '^refusal error=EPERM check do_idle\*: do_idle.* idle loop' out
assert_lines 2 '^probe id=0 function=ksfix_.32 ' out
assert_grep '^skipped error=EPERM do_idle is unsafe to probe: ' out
assert_lines 2 '^function probe=[1-9][0-9]* calls=3 recorded=3$' out
