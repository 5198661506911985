# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The tracers. start_KIND ARG... returns once FUNCTIONS are traced, stop_KIND ends the tracing, and
# seen_KIND then prints how many calls it dealt with, from its output wherever it has any.

EVENTS=$TRACEFS/events/bench
is_x86 && RESULT_REGISTER=%ax || RESULT_REGISTER=%x0
# perf without what kretstack does not do either: user stacks, and the maps and files of processes.
LEAN_PERF=(--kernel-callchains --synth no --no-buildid --no-bpf-event)

# start KIND ARG...
start() {
	KIND=$1
	rm -f data
	"start_$KIND" "${@:2}"
}

stop() { "stop_$KIND"; }
seen() { "seen_$KIND"; }

sum_last_field() { awk '{ sum += $NF } END { print sum + 0 }'; }

start_floor() { load_fixture ksfloor probes="$(IFS=, && echo "${FUNCTIONS[*]}")"; }
stop_floor() { cat /sys/module/ksfloor/parameters/returns >out; rmmod ksfloor; }
seen_floor() { cat out; }

run_kretstack() {
	spawn kretstack "$@" "${FUNCTIONS[@]}"
	await err tracing
}

start_count() { run_kretstack count -f folded "$@"; }
stop_count() { interrupt; }
seen_count() { sum_last_field <out; }

start_trace() { run_kretstack trace "$@"; }
stop_trace() { interrupt; }
seen_trace() { grep -c ' = ' out; }

start_record() { run_kretstack record -o data "$@"; }
stop_record() { interrupt; }
seen_record() { kretstack report data -f folded 2>/dev/null | sum_last_field; }

start_rejecting() { run_kretstack count "$@"; }
stop_rejecting() { interrupt; }
seen_rejecting() { sed -n 's/.* 0 recorded, \([0-9]*\) filtered.*/\1/p' err; }

# start_bpftrace PROBE-TYPE ACTION. It announces its probes before it has attached them.
start_bpftrace() {
	local function program=''

	for function in "${FUNCTIONS[@]}"; do
		program+="$1:$function $2 "
	done
	spawn bpftrace -B "${BUFFERING:-full}" -e "$program"
	await_that is_polling
}

# Opening the file may be a traced call, which wakes the reader for a moment.
is_polling() {
	local pid where

	for pid in $(<"$METER/cgroup.procs"); do
		{ nap 0.001 && read -r where; } <"/proc/$pid/wchan"
		[[ ${where-} != *poll* ]] || return 0
	done
	return 1
}

stop_bpftrace() { interrupt; }
seen_bpftrace() { awk '/^call/ { sum++ } /\]: [0-9]+$/ { sum += $NF } END { print sum + 0 }' out; }

# A program that rejects every call has no output, and the kernel's count of its runs would add to
# its cost. So that is turned on afterwards, for the same calls again.
start_bpfrejecting() { start_bpftrace kretprobe "/$1/ { @[kstack, retval] = count(); }"; }

stop_bpfrejecting() {
	local pid

	echo 1 >/proc/sys/kernel/bpf_stats_enabled
	work $((ROUNDS + 1))
	echo 0 >/proc/sys/kernel/bpf_stats_enabled
	for pid in $(<"$METER/cgroup.procs"); do
		grep -hs ^run_cnt "/proc/$pid/fdinfo/"* || true
	done >runs
	interrupt
}

seen_bpfrejecting() { sum_last_field <runs; }

# $retval would be refused for a void function.
add_events() {
	local function

	for function in "${FUNCTIONS[@]}"; do
		echo "r:bench/$function $function ret=$RESULT_REGISTER"
	done >>"$TRACEFS/kprobe_events"
}

remove_events() {
	echo 0 >"$EVENTS/enable"
	: >"$TRACEFS/dynamic_events"
	: >"$TRACEFS/trace"
}

# triggers TEXT: add that to each event, or with a leading ! remove it.
triggers() {
	local file

	for file in "$EVENTS"/*/trigger; do
		echo "$1" >>"$file"
	done
}

start_perf() {
	add_events
	rm -f control && mkfifo control
	spawn perf record -a -g -e 'bench:*' -o data -D -1 --control fifo:control "$@"
	await err 'Events disabled'
	echo enable >control
	await err 'Events enabled'
}

stop_perf() { interrupt; remove_events; }

seen_perf() {
	perf report -i data --stats 2>/dev/null | awk '$1 == "SAMPLE" { print $3; exit }'
}

start_hist() {
	add_events
	triggers 'hist:keys=stacktrace,ret'
}

stop_hist() {
	grep -h Hits: "$EVENTS"/*/hist >out
	triggers '!hist:keys=stacktrace,ret'
	remove_events
}

seen_hist() { sum_last_field <out; }

read_events() {
	echo 1 >"$EVENTS/enable"
	spawn cat "$TRACEFS/trace_pipe"
}

start_stacktrace() {
	add_events
	triggers stacktrace
	read_events
}

stop_stacktrace() { interrupt; triggers '!stacktrace'; remove_events; }
seen_stacktrace() { grep -c ' ret=' out; }

# These two take no stacks: they are here for the time that arming takes.
start_kprobes() { add_events; read_events; }
stop_kprobes() { interrupt; remove_events; }
seen_kprobes() { seen_stacktrace; }

start_fprobe() {
	echo "f:bench/all ${FUNCTIONS[0]}%return ret=\$retval" >>"$TRACEFS/dynamic_events"
	read_events
}

stop_fprobe() { stop_kprobes; }
seen_fprobe() { seen_stacktrace; }
