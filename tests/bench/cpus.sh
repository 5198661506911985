# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153
# What grows with the number of CPUs. Each of these sections has a guest of its own.

declare -A FIGURES

# cost_of_round NAME: what the running tracer costs the one workload.
cost_of_round() {
	work $((POOL_CALLS / CALLS + 1))
	work "$ROUNDS"
	FIGURES[$1/call]=$(((LEAST - ${FIGURES[bare/${WORKLOAD_NAMES[0]}]}) / CALLS))
	row "$1" "${FIGURES[$1/call]}"
}

# cost_beside_sleepers NAME: they are more than a pool of 64 holds on any of these guests.
cost_beside_sleepers() {
	local sleepers

	rm -f asleep awake
	sleepers 1500 sh -c ': >asleep; until [ -e awake ]; do sleep 1; done' &
	sleepers=$!
	READER=$sleepers await_that test -e asleep
	cost_of_round "$1"
	: >awake
	wait $sleepers
}

cost_of_miss() {
	FUNCTIONS+=(pipe_read)
	start count --maxactive 64
	cost_beside_sleepers "$1"
	stop
	assert_grep 'warning: [0-9]{5} missed' err
}

# A name that comes after many others has a kretprobe of its own, which the sleepers must use too.
cost_of_late_miss() {
	columns pipe
	control 'set mode=count maxactive=64 max_cpu=100' 'add absent:function_'{1..16} 'add pipe_read'
	cost_beside_sleepers "$1"
	assert_ge "$(stat_of pipe_read missed_pool)" $((POOL_CALLS + CALLS * ROUNDS))
	control 'del pipe_read'
}

# memory_of NAME ARG...: the kernel's, a second after the run has begun.
memory_of() {
	local before

	nap 1
	before=$(kernel_kb)
	spawn kretstack "${@:2}"
	await err 'tracing '
	nap 1
	FIGURES[$1/kernel]=$(($(kernel_kb) - before))
	interrupt
	row "$1" "$(mb "$1/kernel")"
}

# One CPU runs, and the others could be plugged in. The kernel's pools and searches go by those.
section_possible() {
	local ALONE=1 COLUMNS_WANTED='' cpus wide="kretstack count '*', kernel, MB"
	local late="a miss of a channel's 17th name"

	cpus=$(($(sed 's/.*-//' /sys/devices/system/cpu/possible) + 1))
	columns shallow
	heading "With $cpus possible CPUs"
	start count
	cost_of_round 'kretstack count'
	stop
	cost_of_miss 'the same, with the pool empty'
	memory_of "$wide" count '*' -f folded -- sleep 9999
	cost_of_late_miss "$late"
	target 'instructions for a call' "$(least call 'kretstack count')" 1 '<=' 72000
	target 'instructions for a miss' "$(least call 'the same, with the pool empty')" 1 '<=' 40000
	target 'the same for a 17th name' "$(least call "$late")" 1 '<=' 40000
	target "MB for count '*'" "$(least kernel "$wide")" "$MB" '<=' 12800
}

section_drops() {
	local recorded lost

	kretstack count '*' -f folded -o out -- \
		sh -c 'ls -l /etc | wc -l; grep Mem /proc/meminfo; date; ip a' >/dev/null 2>err || fail "$(<err)"
	read -r recorded lost < <(sed -n 's/.* calls: \([0-9]*\) recorded.* \([0-9]*\) lost$/\1 \2/p' err)
	heading "Around a few shell commands, on $(nproc) CPUs" recorded lost stacks
	row "kretstack count '*'" "$recorded" "$lost" "$(wc -l <out)"
	CLOCK=none target 'calls lost' "$lost" 1 '<=' 0
}
