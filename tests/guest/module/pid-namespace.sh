# SPDX-License-Identifier: GPL-2.0
# description: pids are read in the writer's namespace and given in the reader's
# programs: unshare

start
unshare --pid --fork sh -ec "
	echo add ksfix_leaf pid=1 >$KS/control
	echo leaf value=1 >$FIX/run
	(echo leaf value=2 >$FIX/run)
	:"
assert_results 'ksfix_leaf = 1'
assert_lacks "${heads[0]}" 'sh-1 '

unshare --pid --fork ksclient 'add ksfix_leaf' start "!echo leaf value=3 >$FIX/run" \
	"!echo leaf value=4 in=worker >$FIX/run" >out
assert_grep '^call .* value=3 .* pid=2 tid=2 host_tid=[1-9][0-9]+ ' out
assert_grep '^call .* value=4 .* pid=0 tid=0 host_tid=[1-9]' out
