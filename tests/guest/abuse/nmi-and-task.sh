# SPDX-License-Identifier: GPL-2.0
# description: one function is called from NMIs and from the task that they interrupt
# arch: x86_64

start probes=ksfix_leaf,ksfix_raise,ksfix_tick maxactive=2 mode=count
fix tick us=1000
for _ in {1..20}; do
	fix leaf count=50 value=-1 in=nmi
	fix leaf count=50 value=-2
done
fix tick us=0
assert_adds_up
assert_stats ksfix_leaf unreturned=0 "calls=$((2000 + $(stat_of ksfix_tick calls)))"
from_nmi=$(awk '/ksfix_in_nmi.*;EPERM / { sum += $NF } END { print sum }' "$KS/counts")
assert_ge "$from_nmi" 50
assert_ge $((from_nmi + $(stat_of ksfix_leaf nmissed))) 1000
