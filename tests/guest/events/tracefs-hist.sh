# SPDX-License-Identifier: GPL-2.0
# description: hist triggers count entries and returns under one stack_id

events=$TRACEFS/events/kretstack
start probes=ksfix_leaf
echo 'hist:keys=stack_id' >"$events/kretstack_entry/trigger"
echo 'hist:keys=stack_id:vals=duration_ns if retval >= 0' >"$events/kretstack_return/trigger"
fix chain count=7
fix leaf count=3

for event in entry return; do
	awk '$2 == "stack_id:" { print $3, $6 }' "$events/kretstack_$event/hist" >"$event.counts"
done
assert_match "$(<entry.counts)" $'^[1-9][0-9]* 3\n[1-9][0-9]* 7$'
assert_eq "$(<return.counts)" "$(<entry.counts)"
assert_grep 'duration_ns: +[1-9]' "$events/kretstack_return/hist"
