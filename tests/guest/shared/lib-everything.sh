# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Work for a kernel whose every function is probed.

# arm_everything [SETTING...]: the channel is left stopped, as each process that a test starts to
# check a result would make a hundred thousand calls.
arm_everything() {
	load_fixture ksfix
	# The checkers have so many stacks that their text would pass the memory cap.
	[[ $KERNEL != debug ]] || set -- depth=4 "exclude=$(IFS=, && echo "${UNWINDER[*]}")" "$@"
	load mode=count stacks=131072 "$@"
	control stop 'add *:* maxactive=1024'
	assert_stats '*:*' state=armed attach=shared
	assert_ge "$(stat_of '*:*' functions)" $(($(traceable . | wc -l) * 97 / 100))
}

# traced COMMAND...
traced() {
	control start
	"$@"
	control stop
}

counted_work() {
	local context

	named opener opens 300
	for context in task softirq hardirq; do
		fix chain count=20 value=-2 "in=$context"
	done
}

# assert_counts_equal_workload: the workload says how many calls it made, in each context.
assert_counts_equal_workload() {
	control clear
	traced counted_work
	assert_eq "$(awk '/;do_sys_openat2;ENOENT / { n += $NF } END { print n }' "$KS/counts")" \
		300 "the number of failed opens"
	assert_eq "$(counter ksfix:ksfix_inner recorded)" 60 "the number of calls of ksfix_inner"
	assert_stats '*:*' dropped=0 missed_pool=0 missed_depth=0
}

# churn: processes, signals, page faults, the network, and modules that load, fail and go.
churn() {
	mixed 1
	load_fixture ksnext
	rmmod ksnext
	assert_not load_fixture ksfail 2>/dev/null
}

cycle_cpu() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	echo 1 >/sys/devices/system/cpu/cpu1/online
}

# raise_nmis: each of their calls is recorded, or counted as missed.
raise_nmis() {
	local before

	is_x86 || return 0
	before=$(counter ksfix:ksfix_middle calls)
	traced fix chain count=30 in=nmi
	assert_eq "$(counter ksfix:ksfix_middle calls)" $((before + 30)) "the calls from NMIs"
}

# perf takes stacks in NMIs where the CPU has counters, and else in a timer's interrupt. It starts
# before the probes, since it first reads all of the kernel's symbols.
start_perf() {
	perf record -q -a -g -F 5 --no-buildid --no-buildid-cache --no-bpf-event -o perf.data -- \
		sh -c ': >perf.started; exec sleep infinity' &
	PERF=$!
	disown
	wait_until test -e perf.started
}

end_perf() {
	kill -INT "$PERF"
	wait_until test ! -e "/proc/$PERF"
	perf script -i perf.data -F ip >perf.txt
	assert_grep 'ffff[0-9a-f]{12}' perf.txt
}

# beside_other_tracers: all of them hook the same functions.
beside_other_tracers() {
	local before

	echo 'ksfix_*:mod:ksfix' >"$TRACEFS/set_ftrace_filter"
	echo function_graph >"$TRACEFS/current_tracer"
	echo 'r:leaf ksfix_leaf' >"$TRACEFS/kprobe_events"
	echo 'p:inside ksfix_inner' >>"$TRACEFS/kprobe_events"
	echo 1 >"$TRACEFS/events/kprobes/enable"
	control 'add ksfix_leaf'

	before=$(counter ksfix:ksfix_leaf recorded '*:*')
	traced fix chain count=10
	traced fix tail count=10
	assert_eq "$(counter ksfix:ksfix_leaf recorded '*:*')" $((before + 20))
	assert_stats ksfix_leaf recorded=20
	assert_grep '^ *leaf +20 +0$' "$TRACEFS/kprobe_profile"

	echo 0 >"$TRACEFS/events/kprobes/enable"
	: >"$TRACEFS/kprobe_events"
	echo nop >"$TRACEFS/current_tracer"
	control 'del ksfix_leaf'
}

beside_bpftrace() {
	# bpftrace splits its command at every space, whatever the quotes.
	echo "echo chain count=7 >$FIX/run" >work.sh
	traced bpftrace -q -e 'kretprobe:ksfix_inner { @n = count() }' -c '/bin/sh work.sh' >out
	assert_grep '^@n: 7$' out
}

# unload_with_calls_open: they return as if unprobed.
unload_with_calls_open() {
	control start
	block value=3
	assert_contains "$(<"$KS/inflight")" 'ksfix_block in flight'
	unload
	release
}

# stress_everything [SETTING...]
stress_everything() {
	local work recorded=0 missed=0

	start_perf
	arm_everything "$@"
	for work in assert_counts_equal_workload 'traced churn' 'traced cycle_cpu' raise_nmis \
		beside_other_tracers; do
		# So that the table has room for the stacks that this work counts on.
		control clear
		$work
		assert_stats '*:*' missed_pool=0
		assert_le "$(stat_of '*:*' unreturned)" 100000 "unreturned, which a double count wraps,"
		recorded=$((recorded + $(stat_of '*:*' recorded)))
		missed=$((missed + $(stat_of '*:*' missed_nested)))
	done
	figure "$recorded calls recorded, $missed missed in NMIs and idle"
	unload_with_calls_open
	end_perf
	assert_no_leaks
}

# Each line that it reads is a round of work, after which it answers.
verified_worker() {
	local context

	while read -r; do
		churn
		for context in "${FIX_CONTEXTS[@]}"; do
			fix paths frames=4 count=32 "in=$context"
		done
		echo 'done'
	done
}

# work_until CALLS
work_until() {
	while (($(stat_of channel compared) < $1)); do
		echo >&"${WORKER[1]}"
		assert read -r -u "${WORKER[0]}"
	done
}

# verify_everything: compare both walks and the remembered paths, on a million calls where the
# kernel is fast. function_graph hooks many of the functions for the second half.
verify_everything() {
	local calls=1000000 alone

	[[ $KERNEL != debug ]] || calls=100000
	coproc WORKER { verified_worker; }
	# The kernel's walk is slow, so it is kept to the tasks that do the work.
	arm_everything unwinder=verify "pid=$WORKER_PID" follow=1
	control start
	work_until $((calls / 2))
	alone=$(stat_of channel compared)

	echo 'ksfix_*:mod:ksfix' 'vfs_*' 'do_*' 'tcp_*' 'ip_*' 'hrtimer_*' >"$TRACEFS/set_ftrace_filter"
	echo function_graph >"$TRACEFS/current_tracer"
	work_until $((alone < calls ? calls : alone + 1))
	control stop

	echo 0 >"$TRACEFS/tracing_on"
	assert_grep '^ *[01]\) .*\(\)' "$TRACEFS/trace"
	assert_stats '*:*' unwind_mismatch=0 missed_pool=0
	assert_ge "$(stat_of channel steps_fast)" "$calls" "the number of fast steps"
	assert_ge "$(stat_of channel paths)" $((calls / 100))
	figure "$(stat_of channel compared) calls compared, of $(grep -c ' recorded=[1-9]' "$KS/functions")" \
		"functions, $alone before function_graph, $(stat_of channel paths) by a remembered path"
}
