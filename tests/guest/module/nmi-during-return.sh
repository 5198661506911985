# SPDX-License-Identifier: GPL-2.0
# description: an NMI that comes while an instance goes back to its pool leaves the pool whole
# arch: x86_64
# kernels: 6.12

load_fixture kspool
# Each round makes two calls from the task, and eight from the NMI.
rounds() { for _ in 1 2 3; do echo 8 >/sys/module/kspool/parameters/calls; done; }

for attach in kretprobe shared; do
	load probes=kspool_leaf maxactive=2 attach=$attach
	rounds
	assert_stats kspool_leaf calls=30 recorded=30 nmissed=0
	assert_lines 24 'kspool_leaf = 1 ' "$KS/trace"
	unload
done

load probes=kspool_leaf maxactive=2 share=0
rounds
assert_stats kspool_leaf calls=30 recorded=6 missed_nested=24
