# SPDX-License-Identifier: GPL-2.0
# description: each level of a probed recursion has its own stack

start probes=ksfix_recurse
fix depth frames=40
read_records
assert_ge "${#stacks[@]}" 20
for i in "${!stacks[@]}"; do
	assert_whole "${stacks[i]}" ksfix_recurse
	assert_depth "${stacks[i]}" $((39 - i))
done
