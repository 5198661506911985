# SPDX-License-Identifier: GPL-2.0
# description: calls on several CPUs come out in the order in which they returned
# needs: smp
# programs: taskset

start probes=ksfix_leaf
for i in {0..7}; do
	taskset -pc $((i % 2)) $$ >/dev/null
	fix series "value=$((i * 3))" count=3
done
assert_results 'ksfix_leaf = '{0..23}
assert_contains "${heads[0]}" ' [000] '
assert_contains "${heads[3]}" ' [001] '
ksclient -f "$KS/trace_raw" >out
assert_eq "$(awk '$1 == "call" { print substr($5, 7) }' out)" "$(seq 0 23)"
