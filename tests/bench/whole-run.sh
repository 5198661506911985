# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153
# What a tracer costs from its launch to its exit.

declare -A FIGURES
MB=1024

# measure_run NAME KIND ARG...: trace one round, and keep the work in microseconds, the memory of
# the process and of the kernel in KB, and the bytes in the data file.
measure_run() {
	local bare kernel before after

	work 1
	bare=$TOTAL
	nap 1
	kernel=$(kernel_kb)
	reader_us before
	start "${@:2}"
	work 1
	FIGURES[$1/kernel]=$(($(kernel_kb) - kernel))
	stop
	reader_us after
	FIGURES[$1/calls]=$(((TOTAL - bare) / 1000)) FIGURES[$1/reader]=$((after - before))
	FIGURES[$1/work]=$((${FIGURES[$1/calls]} + ${FIGURES[$1/reader]}))
	FIGURES[$1/process]=$(<rss)
	FIGURES[$1/memory]=$((${FIGURES[$1/process]} + ${FIGURES[$1/kernel]}))
	[[ ! -e data ]] || FIGURES[$1/bytes]=$(stat -c %s data)
}

# warm KIND ARG...: the first run of a program reads it from the host.
warm() { start "$@"; stop; }

ms() { quotient "${FIGURES[$1]}" 1000; }
mb() { quotient $((${FIGURES[$1]} > 0 ? ${FIGURES[$1]} : 0)) $MB; }

# recording NAME KIND ARG...
recording() {
	wanted "$1" || return 0
	warm "${@:2}"
	measure_run "$@"
	row "$1" "$(ms "$1/calls")" "$(ms "$1/reader")" "$(ms "$1/work")" "${FIGURES[$1/bytes]}"
	check_seen "$1" "$CALLS"
}

section_recording() {
	local workload ours peers

	for workload in shallow deep; do
		[[ $workload =~ $COLUMNS_WANTED ]] || continue
		ours="kretstack record, $workload"
		peers=("perf record -g, $workload" "perf record -g, lean, $workload")
		choose $workload
		CALLS=200000
		heading "Recording $CALLS calls in one burst, from launch to exit" \
			'calls, ms' 'reader, ms' 'both, ms' 'file, bytes'
		recording "$ours" record
		recording "${peers[0]}" perf
		recording "${peers[1]}" perf "${LEAN_PERF[@]}"
		recording "perf record -g -z, lean, $workload" perf -z "${LEAN_PERF[@]}"
		target "work, perf's / ours" "$(least work "${peers[@]}")" "$(least work "$ours")" '>' 100
		target "file, perf's / ours" "$(least bytes "${peers[@]}")" "$(least bytes "$ours")" '>=' 300
	done
}

has_event() {
	local line

	while read -r line; do
		[[ $line != *@(' = '|' ret='|'call ')* ]] || return 0
	done <out
	return 1
}

# measure_launch NAME KIND ARG...: a task calls tcp_getsockopt every 2 ms meanwhile.
measure_launch() {
	local BUFFERING=line POLL=0.005 ticker kernel begin first interrupted end

	rounds 1000000000 1 tcp &
	ticker=$!
	nap 1
	kernel=$(kernel_kb)
	now_us begin
	start "${@:2}"
	await_that has_event
	now_us first
	kill $ticker
	wait $ticker || true
	FIGURES[$1/kernel]=$(($(kernel_kb) - kernel))
	settle
	now_us interrupted
	stop
	now_us end
	FIGURES[$1/first]=$((first - begin)) FIGURES[$1/removal]=$((end - interrupted))
	FIGURES[$1/process]=$(<rss)
	FIGURES[$1/memory]=$((${FIGURES[$1/process]} + ${FIGURES[$1/kernel]}))
}

# launch NAME KIND ARG...: the best of TRIES, since a wait for the host's files can add any time.
launch() {
	local try key
	local -A best

	wanted "$1" || return 0
	for ((try = 0; try < TRIES; try++)); do
		[[ $1 != *loading* ]] || unload
		measure_launch "$@"
		for key in "$1"/{first,removal}; do
			((try > 0 && ${best[$key]-0} < ${FIGURES[$key]})) || best[$key]=${FIGURES[$key]}
			FIGURES[$key]=${best[$key]}
		done
	done
	row "$1" "$(ms "$1/first")" "$(ms "$1/removal")" "$(mb "$1/process")" "$(mb "$1/kernel")"
}

# launch_heading TITLE
launch_heading() {
	choose tcp
	! wanted 'kretstack trace' || warm trace
	! wanted bpftrace || warm bpftrace kretprobe "$PRINT"
	heading "$1" 'first, ms' 'exit, ms' 'process, MB' 'kernel, MB'
}

section_launch() {
	local TRIES=3 ours='kretstack trace' small='kretstack trace, small buffers'
	local loading='kretstack trace, loading its module'

	launch_heading 'One function: from launch to the first event, and from Ctrl-C to exit'
	launch "$ours" trace
	launch "$small" trace --buffer 1M --maxactive 1024
	launch "$loading" trace
	launch bpftrace bpftrace kretprobe "$PRINT"
	target "time, ours / bpftrace's" "$(least first "$ours")" "$(least first bpftrace)" '<=' 25
	target 'the same, loading the module' "$(least first "$loading")" "$(least first bpftrace)" '<=' 25
	target 'MB of the process' "$(least process "$ours")" $MB '<' 2500
	target "MB with the kernel's, small buffers" "$(least memory "$small")" $MB '<' 2500
}

section_glob() {
	local TRIES=1

	launch_heading "The same for tcp_*, $(tcp_functions | wc -l) functions and their clones"
	FUNCTIONS=('tcp_*')
	launch 'kretstack trace' trace
	launch bpftrace bpftrace kretprobe "$PRINT"
	[[ $(<"$TRACEFS/README") != *'f[:'* ]] || launch 'tracefs fprobe event' fprobe
	mapfile -t FUNCTIONS < <(tcp_functions)
	launch 'tracefs kretprobe events' kprobes
	glob_target 'first event' first
	glob_target 'Ctrl-C to exit' removal
}

# glob_target TEXT COLUMN: a quarter of bpftrace's time will do, or 1.5 times an fprobe event's.
glob_target() {
	local ours bpftrace fprobe

	ours=$(least "$2" 'kretstack trace') bpftrace=$(least "$2" bpftrace)
	fprobe=$(least "$2" 'tracefs fprobe event')
	if ((${bpftrace:-0} > ${fprobe:-0} * 6)); then
		target "$1, ours / bpftrace's" "$ours" "$bpftrace" '<=' 25
	else
		target "$1, ours / the fprobe event's" "$ours" "$fprobe" '<=' 150
	fi
}

# whole NAME ARG...: the work of a run of the tool that ends by itself, after one to warm up.
whole() {
	local begin end

	wanted "$1" || return 0
	kretstack "${@:2}" >out 2>err || fail "$(<err)"
	busy_us begin
	spawn kretstack "${@:2}"
	wait "$READER" || fail "$(<err)"
	busy_us end
	READER=''
	assert_grep '[0-9]{5} functions' err
	FIGURES[$1/time]=$((end - begin)) FIGURES[$1/process]=$(<rss)
}

section_wide() {
	local count="kretstack count '*' -- true" list="kretstack list '*'" why='kretstack why -- true'
	local kernel name

	heading 'Every function, from launch to exit' 'busy, ms' 'process, MB' 'kernel, MB'
	whole "$count" count '*' -- true
	if wanted "$count"; then
		nap 1
		kernel=$(kernel_kb)
		FUNCTIONS=('*')
		start count --pid 1
		FIGURES[$count/kernel]=$(($(kernel_kb) - kernel))
		stop
		row "$count" "$(ms "$count/time")" "$(mb "$count/process")" "$(mb "$count/kernel")"
	fi
	whole "$list" list '*'
	whole "$why" why -- true
	for name in "$list" "$why"; do
		! wanted "$name" || row "$name" "$(ms "$name/time")" "$(mb "$name/process")"
	done
	target 'G instructions of why' "$(least time "$why")" 1000000 '<=' 250
	# arm64 has a fifth more functions.
	is_x86 || return 0
	target 'G instructions of count' "$(least time "$count")" 1000000 '<=' 400
	target 'MB in the kernel' "$(least kernel "$count")" $MB '<=' 6400
	target 'G instructions of list' "$(least time "$list")" 1000000 '<=' 200
}

grow_calls() { choose shallow; CALLS=$1; }
grow_stacks() { choose many-stacks; CALLS=$1; }
grow_probes() { some_tcp_functions "$1"; }

# growth WHAT N KIND: at N, and at ten times N.
growth() {
	local size name names=()

	wanted "kretstack $3, $1" || return 0
	for size in "$2" $(($2 * 10)); do
		name="kretstack $3, $size $1"
		names+=("$name")
		"grow_$1" "$size"
		measure_run "$name" "$3"
		check_seen "$name" "$CALLS"
		row "$name" "$(ms "$name/work")" "$(mb "$name/process")" "$(mb "$name/kernel")"
	done
	target 'work grows by' "$(least work "${names[1]}")" "$(least work "${names[0]}")" '<=' 1000
	target 'memory grows by' "$(least memory "${names[1]}")" "$(least memory "${names[0]}")" '<=' 1000
}

section_growth() {
	heading "Ten times as much, from launch to exit" 'work, ms' 'process, MB' 'kernel, MB'
	choose tcp
	warm record
	growth calls 20000 record
	growth calls 20000 count
	growth stacks 1000 record
	growth stacks 1000 count
	growth probes 10 count
}
