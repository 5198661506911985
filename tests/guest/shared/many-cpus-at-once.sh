# SPDX-License-Identifier: GPL-2.0
# description: 64 CPUs call at once: every call is counted, and each stack needs room only once
# needs: slow fast
# cpus: 64
# timeout: 900

# on_all_cpus CALLS REQUEST
on_all_cpus() {
	local cpu

	for cpu in {0..63}; do
		taskset -c "$cpu" rounds 1 "$1" ksfix "$2" >/dev/null &
	done
	wait
}

assert_eq "$(nproc)" 64
# A row for each CPU would take 64,000.
start mode=count stacks=2048 max_cpu=100 probes=ksfix_leaf
on_all_cpus 1000 'paths frames=14'
on_all_cpus 1000 'paths frames=14'
assert_stats ksfix_leaf calls=128000 recorded=128000 dropped=0 nmissed=0
assert_eq "$(awk '{ calls[$NF]++ } END { for (n in calls) print calls[n], n }' "$KS/counts")" '1000 128'

# A name that comes late has a kretprobe of its own, whose instances all CPUs take at once.
control 'del *' 'add absent:function_'{1..16} 'add ksfix_leaf maxactive=64' clear
on_all_cpus 2000 leaf
assert_stats ksfix_leaf calls=128000 recorded=128000 nmissed=0

# More functions than get counters for each CPU at once, so some get theirs while all CPUs count.
control 'del *' 'add tcp_*' 'add ksfix:*' clear
on_all_cpus 2000 chain
for function in ${CHAIN% ksfix_repeat}; do
	assert_eq "$(counter "$function" recorded) $(counter "$function" calls)" '128000 128000' "$function"
done

# The pool is empty, and all CPUs miss at once.
control 'del *' 'add ksfix:* maxactive=1 exclude=ksfix_repeat' clear
for _ in {1..150}; do
	fix block &
done
wait_until is_blocked 150
for cpu in {0..63}; do
	taskset -c "$cpu" rounds 1 1000 ksfix leaf >/dev/null &
	callers+=($!)
done
wait "${callers[@]}"
release
assert_eq "$(counter ksfix_leaf calls)" 64000
assert_ge "$(counter ksfix_leaf missed_pool)" 1
assert_adds_up
