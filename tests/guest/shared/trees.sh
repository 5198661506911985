# SPDX-License-Identifier: GPL-2.0
# description: a root's callees come with it, each with the frames up to its parent

start
# tree SCENARIO ROOT-SETTINGS CALLEE...
tree() {
	local callees=("${@:3}")

	callees=("${callees[@]/#/member %callees }")
	ksclient 'set tree_kb=64' "add ksfix_repeat scope=root $2" "${callees[@]}" \
		'add %callees scope=callee ret=s64' start "!echo $1 >$FIX/run" >out
}

tree 'chain value=-2' '' ksfix_{outer,inner,leaf}
assert_eq "$(nodes out)" '1:outer<run_chain;repeat=-2 2:inner<middle;outer=-2 3:leaf<inner=-2'
tree 'tail value=1' '' ksfix_{tail,leaf}
assert_eq "$(nodes out)" '1:tail<run_tail;repeat=1 2:leaf<=1'

# The tree of a call that is filtered out stays in the kernel, and gives its memory back.
tree 'chain count=300' min_us=4000000000 ksfix_leaf
assert_lines 0 '^(tree|call) ' out

# 4 KiB hold 102 nodes, and each time that the task is preempted takes one.
tree 'series count=150' tree_max_kb=4 ksfix_leaf
calls=$((102 - $(grep -c '^sleep ' out || true)))
assert_grep "^tree .* flags=1 lost=$((150 - calls))$" out
assert_match "$(nodes out)" "^1:leaf<[^ ]*=0 .*=$((calls - 1))$"

# Failures are what came last, and a success keeps no callees.
tree 'series count=150' 'tree_max_kb=4 tree=failures' ksfix_leaf
assert_grep '^tree .* flags=1 lost=102$' out
assert_match "$(nodes out)" '^1:leaf<[^ ]*=102 .*=149$'
tree 'chain value=1' tree=failures ksfix_{outer,inner,leaf}
assert_eq "$(nodes out)" '1:outer<run_chain;repeat=1'
tree 'chain value=-5' 'tree=failures errors=all ret=void' ksfix_{outer,leaf}
assert_eq "$(nodes out)" '1:outer<run_chain;repeat=-5 2:leaf<inner;middle;outer=-5'

# An interrupt is no callee.
ksclient 'set tree_kb=64' 'add ksfix_raise scope=root' 'add ksfix_leaf scope=callee' start \
	"!echo leaf in=hardirq >$FIX/run" >out
assert_lines 1 '^call ' out
assert_eq "$(nodes out)" ''
refused EINVAL 'add ksfix_leaf scope=root' tree_kb
