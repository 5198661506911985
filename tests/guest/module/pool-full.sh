# SPDX-License-Identifier: GPL-2.0
# description: calls past maxactive are counted as missed

start probes=ksfix_block maxactive=3
for i in 1 2 3 4 5; do
	block "value=$i"
done
assert_stats ksfix_block maxactive=3 calls=5 recorded=0 unreturned=3 nmissed=2 missed_pool=2
release
assert_stats ksfix_block calls=5 recorded=3 unreturned=0 nmissed=2 missed_pool=2
assert_lines 3 'ksfix_block = [123] ' "$KS/trace"

block
release
assert_stats ksfix_block calls=6 recorded=4 missed_pool=2
