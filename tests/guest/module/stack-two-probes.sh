# SPDX-License-Identifier: GPL-2.0
# description: two probes on one function both get the whole stack

start probes=ksfix_leaf,ksfix_inner
ksclient 'add ksfix_leaf' 'add ksfix_inner' start "!echo chain count=2 >$FIX/run" >out
read_records
assert_whole "${stacks[0]}" "$CHAIN"
assert_eq "${stacks[2]}" "${stacks[0]}"
assert_lines 4 '^call ' out
assert_lines 2 '^stack ' out
assert_contains "$(tr -d '!' <out)" "frames=${stacks[0]// /;};"
assert_contains "$(tr -d '!' <out)" "frames=${stacks[1]// /;};"
