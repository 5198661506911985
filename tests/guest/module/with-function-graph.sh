# SPDX-License-Identifier: GPL-2.0
# description: stacks stay whole under function_graph, whichever started first

probe() { control ksfix_leaf ksfix_middle; }

start probes=ksfix_leaf
fix chain
read_records
alone=${stacks[0]}
control 'del ksfix_leaf'

for order in 'graph probe' 'probe graph'; do
	control clear
	for step in $order; do
		$step
	done
	fix chain value=5 count=2
	assert_grep 'ksfix_leaf( \[ksfix\])?\(\)' "$TRACEFS/trace"
	assert_results 'ksfix_'{leaf,middle,leaf,middle}' = 5'
	for i in 0 2; do
		assert_eq "${stacks[i]}" "$alone" "the stack after '$order'"
		assert_eq "${stacks[i + 1]}" "${alone#* * }" "the outer stack after '$order'"
	done
	echo nop >"$TRACEFS/current_tracer"
	control 'del ksfix_leaf' 'del ksfix_middle'
done
