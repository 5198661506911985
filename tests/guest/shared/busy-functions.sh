# SPDX-License-Identifier: GPL-2.0
# description: no call is lost while a function changes from shared counters to those of each CPU
# needs: smp

# The first functions of a channel get them at once, so these use that up.
start mode=count max_cpu=100 probes='tcp_*,ksfix:*'
for cpu in 0 1; do
	taskset -c $cpu rounds 10 2000 ksfix chain >/dev/null &
done
wait

for function in ${CHAIN% ksfix_repeat}; do
	assert_eq "$(counter "$function" recorded) $(counter "$function" calls)" '40000 40000' "$function"
done
assert_eq "$(awk '/;ksfix_leaf( \[ksfix\])?;ok / { sum += $NF } END { print sum }' "$KS/counts")" 40000

control clear
fix chain count=3
assert_eq "$(counter ksfix_leaf calls)" 3
