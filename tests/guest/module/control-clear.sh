# SPDX-License-Identifier: GPL-2.0
# description: clear empties records and counters, and forgets open calls

start probes=ksfix_leaf,ksfix_block buffer_kb=8 maxactive=1
fix leaf count=1000
fix depth frames=128
block
block
control clear
release
assert_results
assert_stats ksfix_leaf calls=0 recorded=0 nmissed=0
assert_stats ksfix_block calls=0 recorded=0 unreturned=0 nmissed=0
assert_stats channel overwritten=0

fix leaf value=1
assert_results 'ksfix_leaf = 1'
assert_whole "${stacks[0]}" 'ksfix_leaf ksfix_run_leaf'
