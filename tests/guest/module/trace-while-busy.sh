# SPDX-License-Identifier: GPL-2.0
# description: trace is whole even while another CPU is overwriting the buffer
# needs: smp
# programs: taskset

start probes=ksfix_leaf depth=1 buffer_kb=64
taskset -pc 1 $$ >/dev/null
fix leaf count=2000000000 &
taskset -pc 0 $$ >/dev/null
is_full() { (($(stat_of channel overwritten))); }
wait_until is_full

# 64 KiB hold about 770 calls.
for _ in {1..20}; do
	assert_ge "$(grep -c 'ksfix_leaf =' "$KS/trace")" 600
done
kill -9 $!
