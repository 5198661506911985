# SPDX-License-Identifier: GPL-2.0
# description: a large table takes its memory as it fills, and loses nothing meanwhile

# shellcheck disable=SC2016
start mode=count stacks=262144 max_cpu=100 probes=ksfix_leaf fetch='n=$arg1:s32'
first=$(stat_of channel memory_kb)
assert_le "$first" 40000

# Each value has a row, of which the first memory holds about 33,000.
for round in {0..7}; do
	fix series value=$((round * 10000)) count=10000
	nap 0.3
done
assert_stats ksfix_leaf recorded=80000 dropped=0
assert_ge "$(stat_of channel memory_kb)" $((first + 8000))
assert_eq "$(grep -c ksfix_leaf "$KS/counts")" 80000
