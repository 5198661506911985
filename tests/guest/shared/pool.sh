# SPDX-License-Identifier: GPL-2.0
# description: only calls that pass the task filter take an instance, and a full pool is counted

start attach=shared maxactive=2 probes=ksfix_block comm=wanted
for _ in 1 2 3; do
	block
done
assert_stats ksfix_block calls=3 filtered=3 missed_pool=0

printf wanted >/proc/self/comm
for _ in 1 2 3; do
	block
done
assert_stats ksfix_block calls=6 filtered=3 unreturned=2 missed_pool=1
assert_adds_up
release
assert_stats ksfix_block recorded=2 unreturned=0
