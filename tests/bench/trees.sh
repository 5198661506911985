# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153
# What a call inside a tree costs, with every function of the kernel armed.

declare -A FIGURES

# tree_row NAME NODES BARE: from the rounds that have just run.
tree_row() {
	FIGURES[$1/call]=$(((LEAST - $3) / (CALLS * $2)))
	row "$1" "$2" "${FIGURES[$1/call]}"
}

cost_in_tree() {
	local ALONE=1 bare nodes

	choose shallow
	CALLS=50 FUNCTIONS=("${SYS}_openat")
	work "$ROUNDS"
	bare=$LEAST
	heading 'Added to each call inside a failing open' 'calls inside' 'each'

	run_kretstack record --tree --comm rounds --errors -o data
	# Callees have a pool of 65,536 instances, which are used in turn, and each call has 64.
	work $((65536 / 64 / CALLS + 5))
	settle
	work "$ROUNDS"
	interrupt
	nodes=$(kretstack report data -f json 2>/dev/null |
		jq -s 'map(select(.type == "tree").calls) | sort | .[length / 2 | floor]')
	tree_row 'kretstack tree' "$nodes" "$bare"

	echo "${FUNCTIONS[0]}" >"$TRACEFS/set_graph_function"
	echo function_graph >"$TRACEFS/current_tracer"
	work "$ROUNDS"
	echo nop >"$TRACEFS/current_tracer"
	tree_row function_graph "$nodes" "$bare"
	target 'instructions for a call' "$(least call 'kretstack tree')" 1 '<=' 76000
}

million_calls() {
	local lines

	heading 'One tree of a million calls, each on its own line' lines 'process, MB'
	spawn kretstack tree ksfix_repeat --all --tree-size 48M -- \
		sh -c 'echo chain count=200000 >/sys/kernel/debug/ksfix/run'
	wait "$READER" || fail "$(<err)"
	READER=''
	lines=$(grep -c ' = ' out)
	((lines >= 1000000)) || fail "only $lines calls were printed: $(<err)"
	row 'kretstack tree --all' "$lines" "$(quotient "$(<rss)" "$MB")"
	target 'MB of the process' "$(<rss)" "$MB" '<=' 20000
}

# beside NAME ARG...: what a run of the tool on a command adds to the work of a task that is not the command's.
beside() {
	local ALONE=1 workload bare costs=()

	for workload in shallow deep; do
		choose $workload
		CALLS=100
		work "$ROUNDS"
		bare=$LEAST
		# Until the command has sent a packet, no other is looked at.
		spawn kretstack "${@:2}" -- bash -c 'echo >/dev/udp/127.0.0.1/9; echo sent >&2; exec sleep 9999'
		await err sent
		work "$ROUNDS"
		interrupt
		costs+=("$(((LEAST - bare) / CALLS))")
	done
	row "$1" "${costs[@]}"
}

other_work() {
	heading "Added to another task's work, with every function armed" 'a failing open' 'a UDP packet'
	beside 'kretstack tree, with no links' tree close -f json -o data
	beside 'kretstack why' why
}

# other_call NAME ARG...: what a run of "why" adds to one call of a task that it does not trace.
other_call() {
	local ALONE=1 bare

	# Each time it makes five calls, and nothing else.
	WORK=(ksfix chain) CALLS=2000
	work "$ROUNDS"
	bare=$LEAST
	spawn kretstack why "${@:2}"
	await err 'tracing '
	settle
	work "$ROUNDS"
	interrupt
	FIGURES[$1/call]=$(((LEAST - bare) / (CALLS * 5)))
	row "$1" "${FIGURES[$1/call]}"
	! is_x86 || target "$1, instructions" "${FIGURES[$1/call]}" 1 '<=' 4500
}

other_calls() {
	heading "Added to each call of another task"
	other_call 'kretstack why -- COMMAND' -- sleep 9999
	other_call 'kretstack why --comm' --comm other
	mkdir -p "$METER.other"
	other_call 'kretstack why --cgroup' --cgroup "$METER.other"
}

section_trees() {
	! wanted 'kretstack why, other calls' || other_calls
	! wanted 'kretstack why, other work' || other_work
	! wanted 'kretstack tree, cost' || cost_in_tree
	! wanted 'kretstack tree, memory' || million_calls
}
