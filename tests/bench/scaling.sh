# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153
# A call's cost while more and more CPUs make it at once. Only real CPUs show their contention.

declare -A FIGURES

# work_on CPUS: set MEAN to the time of a call, with the workload running on that many.
work_on() {
	local cpu pids=() total sum=0

	for ((cpu = 0; cpu < $1; cpu++)); do
		taskset -c "$cpu" rounds "$ROUNDS" "$CALLS" "${WORK[@]}" >"spent.$cpu" &
		pids+=($!)
	done
	for ((cpu = 0; cpu < $1; cpu++)); do
		wait "${pids[cpu]}"
		read -r _ total <"spent.$cpu"
		sum=$((sum + total))
	done
	MEAN=$((sum / ($1 * ROUNDS * CALLS)))
}

# on_each_count NAME KIND ARG...
on_each_count() {
	local cpus calls=0 cells=()

	wanted "$1" || return 0
	start "${@:2}"
	for cpus in 1 "${CPU_COUNTS[@]}"; do
		work_on "$cpus"
		settle
		cells+=($((MEAN - ${FIGURES[bare/$cpus]})))
		calls=$((calls + cpus * ROUNDS * CALLS))
	done
	stop
	check_seen "$1" "$calls"
	# The first was to warm up.
	row "$1" "${cells[@]:1}"
}

section_scaling() {
	local cpus

	CPU_COUNTS=()
	for ((cpus = 1; cpus < $(nproc); cpus *= 2)); do
		CPU_COUNTS+=("$cpus")
	done
	CPU_COUNTS+=("$(nproc)")

	choose shallow
	# Rounds must be long, to overlap.
	CALLS=10000
	for cpus in "${CPU_COUNTS[@]}"; do
		work_on "$cpus"
		FIGURES[bare/$cpus]=$MEAN
	done
	heading 'Added to each call, by the number of CPUs that make it' "${CPU_COUNTS[@]}"
	on_each_count floor floor
	on_each_count 'kretstack count' count
	on_each_count 'kretstack record' record
	on_each_count 'kretstack --errno, at return' rejecting --errno EXDEV
	on_each_count 'bpftrace kretprobe, count' bpftrace kretprobe "$COUNT"
}
