# SPDX-License-Identifier: GPL-2.0
# description: a large table takes its memory as it fills, and loses nothing meanwhile
# needs: slow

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

# The answer to a dump is made as it is read, so it need not fit under the cap.
unload
load memory_mb=48
"$TOOL" count ksfix_leaf --by arg1 --stacks 100000 -f folded -o folded -- \
	sh -c "for round in 0 1 2 3 4; do echo series value=1\${round}0000 count=10000 >$FIX/run; sleep 0.3; done" 2>err
assert_grep ' 0 lost$' err
assert_eq "$(grep -c ksfix_leaf folded)" 50000
