# SPDX-License-Identifier: GPL-2.0
# description: nothing is counted while the channel is stopped

start probes=ksfix_leaf,ksfix_block maxactive=1
fix leaf value=1
block
control stop
assert_stats channel running=0
fix leaf value=2
block
release
assert_kprobes 2
control start
fix leaf value=3

assert_results 'ksfix_leaf = 1' 'ksfix_leaf = 3'
assert_stats ksfix_leaf calls=2
assert_stats ksfix_block calls=1 unreturned=1 nmissed=0
