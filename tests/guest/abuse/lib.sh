# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=tests/guest/module/lib.sh
. "$ROOT/tests/guest/module/lib.sh"

# start_traffic: keep calls coming from tasks and interrupts until stop_traffic.
start_traffic() {
	mixed 0 &
	traffic=$!
	fix tick us=5000
}

stop_traffic() {
	fix tick us=0
	assert kill "$traffic"
	wait "$traffic" || true
}

# assert_no_leaks: unload, and ask kmemleak if the kernel has it.
assert_no_leaks() {
	local file=/sys/kernel/debug/kmemleak

	[[ ! -e $KS ]] || unload
	assert_kprobes 0
	[[ -e $file ]] || return 0
	# It reports an object once it is five seconds old and unchanged between two scans.
	echo scan >"$file"
	nap 5
	echo scan >"$file"
	assert_eq "$(head -n 50 "$file")" '' "kmemleak's report"
}

has_recorded() { (($(stat_of "$1" recorded) > 0)); }

# load_cycles N: each load sees calls, and each unload has some in flight.
load_cycles() {
	local i modes=(stream count)

	load_fixture ksfix
	start_traffic
	for ((i = 0; i < $1; i++)); do
		load probes=ksfix_leaf,vfs_read,schedule maxactive=64 buffer_kb=64 stacks=256 \
			"mode=${modes[i % 2]}"
		wait_until has_recorded ksfix_leaf
		unload
	done
	stop_traffic
	assert_no_leaks
	figure "$1 cycles of load and unload"
}

# kill_readers N: kill each kind of reader N times, a little later each time.
kill_readers() {
	local i reader script=('add ksfix_leaf' 'add vfs_read' start @poll @read 'dump stats'
		'dump inflight' 'del vfs_read' @poll @read '@chunk=1' 'dump stats' @read @poll)

	start probes=ksfix_leaf maxactive=64 buffer_kb=64
	start_traffic
	for ((i = 0; i < $1; i++)); do
		for reader in device trace_pipe trace_raw trace; do
			if [[ $reader == device ]]; then
				ksclient "${script[@]}" >/dev/null &
			else
				cat "$KS/$reader" >/dev/null &
			fi
			nap "0.$(printf %03d $((i * 400 / $1)))"
			kill -KILL $! 2>/dev/null || true
			wait $! 2>/dev/null || true
		done
		assert_kprobes 1
	done
	stop_traffic
	assert_adds_up
	control clear
	fix leaf value=1
	ksclient -f "$KS/trace_raw" >out
	assert_lines 1 '^call .* value=1 ' out
	assert_declared out
	assert_no_leaks
}

# verify_unwinder FILE CALLS: compare both walks on those functions, as modules come and go.
verify_unwinder() {
	local calls=0 fast slow context forks

	forks=$(nr_forks)
	load unwinder=verify mode=count maxactive=16 stacks=65536
	add_each <"$1"
	control ksfix_leaf ksfix_inner ksfix_left filp_open 'ksfail:*' 'ksnext:*'
	fix tick us=2000
	while ((calls < $2)); do
		mixed 1
		for context in task softirq hardirq worker; do
			fix paths frames=8 count=64 "in=$context"
			fix chain count=64 "in=$context"
		done
		assert_not load_fixture ksfail 2>/dev/null
		load_fixture ksnext
		rmmod ksnext
		calls=$(stat_of channel compared)
	done
	fix tick us=0
	control stop

	assert_eq "$(total unwind_mismatch)" 0 mismatches
	assert_grep ' unwind_mismatch=0' "$KS/stats"
	assert_adds_up $((16 + $(nr_forks) - forks))
	fast=$(stat_of channel steps_fast)
	slow=$(stat_of channel steps_kernel)
	assert_ge "$fast" "$slow" "the number of fast steps"
	figure "$calls calls compared, of $(grep -c ' recorded=[1-9]' "$KS/stats") functions" \
		"($(grep -c state=armed "$KS/stats") armed), 0 mismatches," \
		"$((fast * 100 / (fast + slow)))% of steps fast"
}
