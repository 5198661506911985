# SPDX-License-Identifier: GPL-2.0
# description: trace says so when its records are overwritten faster than they can be copied
# needs: CONFIG_PREEMPT_VOLUNTARY

# The copy offers to reschedule after each record, and that now makes two more.
address=$(grep -m1 -w __cond_resched /proc/kallsyms)
load buffer_kb=16 depth=1 comm=cat
control 'add __cond_resched' "add __cond_resched@0x${address%% *}"
cat /proc/kallsyms >/dev/null
assert_ge "$(stat_of channel overwritten)" 1

cat "$KS/trace" >busy
assert_eq "$(head -n1 busy)" '[LOST SOME RECORDS]'
assert_lines 1 LOST busy

control stop
cat "$KS/trace" >stopped
assert_no_grep LOST stopped
assert_ge "$(grep -c '__cond_resched.* = ' stopped)" 120
