# SPDX-License-Identifier: GPL-2.0
# description: probes on a function's callers leave its stack as it was

start probes=ksfix_leaf
fix chain value=7
read_records
alone=${stacks[0]}
assert_whole "$alone" "$CHAIN"

control clear ksfix_inner ksfix_middle ksfix_outer
fix chain value=7 count=2
once=(ksfix_{leaf,inner,middle,outer}' = 7')
assert_results "${once[@]}" "${once[@]}"
for i in 0 1 2 3; do
	assert_eq "${stacks[i]}" "$alone"
	assert_eq "${stacks[i + 4]}" "$alone"
	alone=${alone#* }
done
