# SPDX-License-Identifier: GPL-2.0
# description: an event names a deep stack, and says so when the names do not fit

event=$TRACEFS/events/kretstack/kretstack_return
start probes=ksfix_leaf
echo 1 >"$event/enable"
fix depth frames=50
fix depth frames=127
read_events
assert_whole "${stacks[0]}" ksfix_leaf
assert_depth "${stacks[0]}" 50
assert_match "${stacks[1]}" '^ksfix_leaf( ksfix_recurse){50,} <more$'
