# SPDX-License-Identifier: GPL-2.0
# description: MODULE:FUNCTION waits, arms at each load and keeps its counters

spec=ksfix:ksfix_leaf
load "probes=$spec"
for i in 1 2 3; do
	assert_stats "$spec" state=waiting "calls=$((i - 1))"
	assert_kprobes 0
	load_fixture ksfix
	assert_stats "$spec" state=armed
	fix leaf "value=$i"
	rmmod ksfix
done
assert_results 'ksfix_leaf = '{1,2,3}

control "disable $spec"
load_fixture ksfix
assert_kprobes 0
control "enable $spec"
fix leaf
assert_stats "$spec" state=armed calls=4
