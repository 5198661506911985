# SPDX-License-Identifier: GPL-2.0
# description: 127 frames are kept, and a call with 128 is skipped and counted

start probes=ksfix_leaf
fix depth frames=127 value=127
fix depth frames=128 value=128
fix depth frames=200 value=200
fix depth frames=126 value=126

assert_results 'ksfix_leaf = 127' 'ksfix_leaf = 126'
assert_whole "${stacks[0]}" 'ksfix_leaf ksfix_recurse'
assert_depth "${stacks[0]}" 127
assert_depth "${stacks[1]}" 126
assert_stats ksfix_leaf calls=4 recorded=2 nmissed=2 missed_depth=2 missed_pool=0 unreturned=0
