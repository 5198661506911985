# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Work for a kernel whose every function is probed.

# arm_everything [SETTING...]
arm_everything() {
	load_fixture ksfix
	# With its checkers the kernel has so many stacks that their text would pass the memory cap.
	[[ $KERNEL != debug ]] || set -- depth=4 "$@"
	load mode=count stacks=131072 "$@"
	control 'add *:* maxactive=1024'
	assert_stats '*:*' state=armed attach=shared
	assert_ge "$(stat_of '*:*' functions)" $(($(traceable . | wc -l) * 97 / 100))
}

# assert_counts_equal_workload: the workload says how many calls it made, in each context.
assert_counts_equal_workload() {
	local context

	control clear
	named opener opens 300
	for context in task softirq hardirq; do
		fix chain count=20 value=-2 "in=$context"
	done
	control stop
	assert_eq "$(awk '/;do_sys_openat2;ENOENT / { n += $NF } END { print n }' "$KS/counts")" \
		300 "the number of failed opens"
	assert_eq "$(counter ksfix:ksfix_inner recorded)" 60 "the number of calls of ksfix_inner"
	assert_stats '*:*' dropped=0 missed_pool=0 missed_depth=0
	control start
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

	before=$(counter ksfix:ksfix_middle calls)
	fix chain count=30 in=nmi
	assert_eq "$(counter ksfix:ksfix_middle calls)" $((before + 30)) "the calls from NMIs"
	perf record -q -g -e cpu-clock -F 50 -o /dev/null -- opens 50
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
	fix chain count=10
	fix tail count=10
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
	bpftrace -q -e 'kretprobe:ksfix_inner { @n = count() }' -c '/bin/sh work.sh' >out
	assert_grep '^@n: 7$' out
}

# unload_with_calls_open: they return as if unprobed.
unload_with_calls_open() {
	block value=3
	assert_grep 'ksfix_block in flight' "$KS/inflight"
	unload
	release
}

# stress_everything [SETTING...]
stress_everything() {
	local work recorded=0 missed=0

	arm_everything "$@"
	for work in assert_counts_equal_workload churn cycle_cpu raise_nmis beside_other_tracers; do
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
	assert_no_leaks
}
