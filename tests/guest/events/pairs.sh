# SPDX-License-Identifier: GPL-2.0
# description: a call's entry and return events have the same ids and the same stack

start probes=ksfix_leaf ret=int
echo 1 >"$TRACEFS/events/kretstack/enable"
fix chain value=0xfffffffe count=2
fix leaf value=3
ksclient 'add ksfix_args' start "!echo args >$FIX/run" >/dev/null

read_events
assert_eq "${#heads[@]}" 6
for i in 0 2 4; do
	assert_contains "${heads[i]}" ' kretstack_entry: func=ksfix_leaf '
	assert_contains "${heads[i + 1]}" ' kretstack_return: func=ksfix_leaf '
	for key in call_id stack_id; do
		assert_eq "$(field "$key" "${heads[i + 1]}")" "$(field "$key" "${heads[i]}")" "$key"
	done
	assert_eq "${stacks[i + 1]}" "${stacks[i]}"
done
assert_ne "$(field call_id "${heads[0]}")" "$(field call_id "${heads[2]}")"
assert_eq "$(field stack_id "${heads[0]}")" "$(field stack_id "${heads[2]}")"
assert_ne "$(field stack_id "${heads[0]}")" "$(field stack_id "${heads[4]}")"
assert_eq "$(field retval "${heads[1]}")" -2
assert_whole "${stacks[0]}" "$CHAIN .* vfs_write"
