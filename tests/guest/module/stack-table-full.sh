# SPDX-License-Identifier: GPL-2.0
# description: stacks that find no room in the table are still right

start probes=ksfix_leaf stacks=4
fix paths frames=5 count=32
fix paths frames=5 count=32
assert_stats ksfix_leaf recorded=64 dropped=0
assert_le "$(stat_of channel stacks)" 4

read_records
sides=(ksfix_left ksfix_right)
for ((i = 0; i < 64; i++)); do
	expected=ksfix_leaf
	for bit in 4 3 2 1 0; do
		expected+=" ${sides[i >> bit & 1]}"
	done
	assert_whole "${stacks[i]}" "$expected ksfix_run_paths"
done

ksclient -f "$KS/trace_raw" >out
assert_declared out
assert_ge "$(grep -c '^stack id=0 ' out)" 56
