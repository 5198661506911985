# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153
# What tracing adds to one call.

declare -A FIGURES
ROUNDS=3
# The kernel hands out a pool's instances in turn, and the first use of each costs more.
POOL_CALLS=8192
[[ $CLOCK != wall ]] || ROUNDS=10
COUNT='{ @[kstack, retval] = count(); }'
PRINT='{ printf("call %s %d %d %llu %d%s\n", comm, tid, cpu, nsecs, retval, kstack); }'

# columns WORKLOAD...: choose those that were asked for, and time each with no tracer.
columns() {
	local workload

	WORKLOAD_NAMES=() MEASURED=()
	for workload; do
		[[ $workload =~ $COLUMNS_WANTED ]] || continue
		WORKLOAD_NAMES+=("$workload")
		choose "$workload"
		work 1
		work $ROUNDS
		FIGURES[bare/$workload]=$LEAST FIGURES[bare/$workload/all]=$TOTAL
	done
}

# check_seen NAME CALLS: other tasks may add a few. A peer's loss is noted; any other is a failure.
check_seen() {
	local seen

	seen=$(seen) || true
	((${seen:-0} > 0 && seen < $2 + $2 / 4 + 1000)) || fail "$1 saw ${seen:-0} of $2 calls: $(<err)"
	((seen < $2)) || return 0
	[[ $1 != kretstack* ]] || fail "$1 lost $(($2 - seen)) of $2 calls: $(<err)"
	echo "  $1 kept only $seen of $2 calls"
}

# measure_call NAME WORKLOAD KIND ARG...: after warming up, while stacks and instances are new.
measure_call() {
	local key=$1/$2 calls warm=1 before after

	choose "$2"
	calls=$((CALLS * ${#FUNCTIONS[@]}))
	[[ $1 != kretstack* ]] || warm=$((POOL_CALLS / calls + 1))
	start "${@:3}"
	work "$warm"
	settle
	reader_us before
	work $ROUNDS
	settle
	reader_us after
	FIGURES[$key]=$(((LEAST - ${FIGURES[bare/$2]}) / calls))
	FIGURES[$key/all]=$(((TOTAL - ${FIGURES[bare/$2/all]} + (after - before) * 1000) /
		(calls * ROUNDS)))
	stop
	check_seen "$1 on $2" $((calls * (ROUNDS + warm)))
}

# figures NAME [SUFFIX]: print a row.
figures() {
	local workload cells=()

	for workload in "${WORKLOAD_NAMES[@]}"; do
		cells+=("${FIGURES[$1/$workload${2-}]}")
	done
	row "$1" "${cells[@]}"
}

# per_call NAME KIND ARG...
per_call() {
	local workload

	wanted "$1" || return 0
	for workload in "${WORKLOAD_NAMES[@]}"; do
		measure_call "$1" "$workload" "${@:2}"
	done
	MEASURED+=("$1")
	figures "$1"
}

# Shows that the workloads are what their names say.
describe_workloads() {
	local workload frames=() stacks=() mean count

	for workload in "${WORKLOAD_NAMES[@]}"; do
		choose "$workload"
		kretstack count -f folded -o out --comm rounds "${FUNCTIONS[@]}" -- \
			rounds 1 "$CALLS" "${WORK[@]}" &>err || fail "$(<err)"
		read -r mean count < <(awk '
			{ frames += gsub(/;/, ";") * $NF; sum += $NF }
			END { printf "%.0f %d\n", frames / sum, NR }' out)
		frames+=("$mean") stacks+=("$count")
	done
	row '(frames)' "${frames[@]}"
	row '(distinct stacks)' "${stacks[@]}"
}

# against NAME SHALLOW DEEP PEER...: the ratios to the fastest peer, two of which have targets on x86.
against() {
	local workload peer ours cells=()

	for workload in "${WORKLOAD_NAMES[@]}"; do
		peer=$(least "$workload" "${@:4}") ours=$(least "$workload" "$1")
		[[ -n $peer && -n $ours ]] || return 0
		cells+=("$(quotient "$peer" "$ours")")
	done
	row "fastest peer / $1" "${cells[@]}"
	is_x86 || return 0
	target shallow "$(least shallow "${@:4}")" "$(least shallow "$1")" '>=' "$2"
	target deep "$(least deep "${@:4}")" "$(least deep "$1")" '>=' "$3"
}

# instructions_target NAME SHALLOW DEEP
instructions_target() {
	[[ $CLOCK != wall ]] || return 0
	target "$1, shallow, instructions" "$(least shallow "$1")" 1 '<=' $(($2 * 100))
	target "$1, deep, instructions" "$(least deep "$1")" 1 '<=' $(($3 * 100))
}

section_calls() {
	local ALONE=1 counters=('bpftrace kretprobe, count' 'bpftrace kretfunc, count' 'tracefs hist')
	local streams=('bpftrace kretprobe, printf' 'perf record -g' 'perf record -g, lean'
		'tracefs stacktrace') name

	columns shallow deep 100-frames many-stacks nested
	heading "Added to each probed call, without the reader's work" "${WORKLOAD_NAMES[@]}"
	describe_workloads
	per_call floor floor
	per_call 'kretstack count' count
	per_call 'kretstack count, unwinder=kernel' count --unwinder kernel
	per_call "${counters[0]}" bpftrace kretprobe "$COUNT"
	per_call "${counters[1]}" bpftrace kretfunc "$COUNT"
	per_call "${counters[2]}" hist
	per_call 'kretstack trace' trace
	per_call 'kretstack record' record
	per_call 'kretstack record, unwinder=kernel' record --unwinder kernel
	per_call "${streams[0]}" bpftrace kretprobe "$PRINT"
	per_call "${streams[1]}" perf
	per_call "${streams[2]}" perf "${LEAN_PERF[@]}"
	per_call "${streams[3]}" stacktrace
	echo
	against 'kretstack count' 450 1000 "${counters[@]}"
	against 'kretstack trace' 350 700 "${streams[@]}"
	against 'kretstack record' 350 700 "${streams[@]}"
	if ! is_x86; then
		instructions_target 'kretstack count' 1000 1300
	elif [[ $KERNEL == fp ]]; then
		instructions_target 'kretstack count' 800 1150
	else
		instructions_target 'kretstack count' 660 830
	fi

	heading "The same with the reader's work, but not its start and end" "${WORKLOAD_NAMES[@]}"
	for name in "${MEASURED[@]}"; do
		figures "$name" /all
	done
}

section_filters() {
	local ALONE=1 filter

	columns shallow deep
	heading 'Added to a call that is rejected; readers have no work' "${WORKLOAD_NAMES[@]}"
	per_call floor floor
	per_call 'kretstack --pid' rejecting --pid 1
	per_call 'kretstack --comm' rejecting --comm other
	per_call 'kretstack --cgroup' rejecting --cgroup "$METER"
	per_call 'kretstack --where, on an argument' rejecting --where 'arg1 == 12345'
	per_call 'bpftrace, by pid' bpfrejecting 'pid == 1'
	per_call 'kretstack --errno, at return' rejecting --errno EXDEV
	per_call 'bpftrace, at return' bpfrejecting 'retval == -18'
	for filter in --pid --comm --cgroup; do
		target "kretstack $filter / floor" "$(least shallow "kretstack $filter")" \
			"$(least shallow floor)" '<=' 130
		target "kretstack $filter, instructions" "$(least shallow "kretstack $filter")" 1 '<=' 6000
	done
	target "at return, shallow, ours / bpftrace's" "$(least shallow 'kretstack --errno, at return')" \
		"$(least shallow 'bpftrace, at return')" '<=' 100
	target "at return, deep, ours / bpftrace's" "$(least deep 'kretstack --errno, at return')" \
		"$(least deep 'bpftrace, at return')" '<=' 125
	! is_x86 || [[ $KERNEL == fp ]] || instructions_target 'kretstack --errno, at return' 560 730
	[[ $CLOCK == wall ]] || target 'kretstack --where / 650 instructions' \
		"$(least shallow 'kretstack --where, on an argument')" 650 '<=' 100
}
