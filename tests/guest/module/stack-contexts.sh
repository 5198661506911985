# SPDX-License-Identifier: GPL-2.0
# description: calls from workers and interrupts have their context and a whole stack

declare -A numbers=([task]=0 [worker]=0 [softirq]=1 [hardirq]=2)
! is_x86 || numbers[nmi]=3

start probes=ksfix_leaf
for context in "${!numbers[@]}"; do
	control clear
	ksclient 'add ksfix_leaf' start "!echo chain value=-5 count=2 in=$context >$FIX/run" >out
	assert_lines 2 "^call .* value=-5 .* context=${numbers[$context]} " out
	assert_results 'ksfix_leaf = -5 EIO' 'ksfix_leaf = -5 EIO'
	assert_whole "${stacks[0]}" "$CHAIN ksfix_in_$context"
	assert_eq "${stacks[1]}" "${stacks[0]}"
	# The walk goes on into the task that was interrupted.
	[[ $context == worker || $context == softirq ]] ||
		assert_contains "${stacks[0]}" ' ksfix_raise ksfix_write '
done
