# SPDX-License-Identifier: GPL-2.0
# description: a function reached by a jump has the real caller, also when both are probed

start probes=ksfix_leaf
fix tail value=3
read_records
alone=${stacks[0]}
assert_whole "$alone" 'ksfix_leaf ksfix_run_tail ksfix_repeat'

control clear ksfix_tail
fix tail value=3
assert_results 'ksfix_leaf = 3' 'ksfix_tail = 3'
assert_eq "${stacks[0]}" "$alone"
assert_eq "${stacks[1]}" "ksfix_tail ${alone#* }"
