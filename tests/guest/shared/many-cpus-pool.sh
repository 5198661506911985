# SPDX-License-Identifier: GPL-2.0
# description: with many possible CPUs, a pool holds maxactive calls wherever they begin and end
# cpus: 16
# kernel-args: maxcpus=2

vmalloc_kb() { awk '$1 == "VmallocUsed:" { print $2 }' /proc/meminfo; }

holds_maxactive() {
	local open

	# Each round takes its instances on one CPU, and gives them back on the other.
	for _ in {1..6}; do
		# shellcheck disable=SC2016
		taskset -c 0 sleepers 100 sh -c 'taskset -a -p -c 1 $PPID >/dev/null'
	done
	assert_stats pipe_read recorded=600 missed_pool=0

	# Past that, and the few that each CPU has on top, calls are counted as missed.
	control clear
	sleepers 400 cp "$KS"/{stats,inflight} .
	open=$(grep -c ': pipe_read ' inflight)
	assert_ge "$open" "$1" "the calls that were open"
	assert_le "$open" $((100 + 4 * 16)) "the calls that were open"
	assert_stats pipe_read recorded="$open" missed_pool=$((400 - open)) unreturned=0

	control clear
	sleepers 100
	assert_stats pipe_read recorded=100 missed_pool=0
}

load probes=pipe_read comm=sleepers maxactive=100
assert_stats pipe_read attach=shared
holds_maxactive 101

# A name that comes late has a kretprobe of its own. It is spread where the kernel would search.
control 'del pipe_read' 'add absent:function_'{1..16} 'add pipe_read'
assert_lacks "$(<"$KS/stats")" attach=shared
holds_maxactive "$([[ $KERNEL == *6.1 ]] && echo 100 || echo 101)"

# The kernel frees a pool only if it gets every instance back, also from calls that are open.
before=$(vmalloc_kb)
for _ in {1..5}; do
	control 'add vfs_write maxactive=8192' 'del vfs_write'
done
sleepers 50 rmmod kretstack
has_shrunk() { (($(vmalloc_kb) < before + 4096)); }
wait_until has_shrunk
