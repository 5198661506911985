# SPDX-License-Identifier: GPL-2.0
# description: trace keeps its records; trace_pipe gives the same text, consumes it and blocks

has_record() { [[ $(<piped) == *"ksfix_leaf = $1 "* ]]; }

start probes=ksfix_leaf
fix series count=3
first=$(<"$KS/trace")
assert_eq "$(<"$KS/trace")" "$first"

exec 3<"$KS/trace_pipe"
assert read -rt 0 -u 3
: >piped
cat <&3 >piped &
wait_until has_record 2
wait_until is_asleep $!
assert_eq "$(<piped)" "$first"
assert_not read -rt 0 -u 3
assert_results

for context in task hardirq; do
	fix leaf "value=${#context}" "in=$context"
	wait_until has_record "${#context}"
done
