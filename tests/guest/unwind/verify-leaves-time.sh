# SPDX-License-Identifier: GPL-2.0
# description: unwinder=verify leaves a task time between interrupts, and counts what it left out
# needs: CONFIG_UNWINDER_ORC

fix() { echo "$*" >/sys/kernel/debug/ksfix/run; }

load_fixture ksfix
load probes=ksfix:ksfix_leaf unwinder=verify mode=count
fix chain count=100
assert_stats channel compared=100 uncompared=0

# One interrupt that does nothing but make calls, for longer than its credit lasts.
control clear
fix chain count=100000 in=softirq
compared=$(stat_of channel compared)
uncompared=$(stat_of channel uncompared)
assert_stats ksfix:ksfix_leaf recorded=100000 unwind_mismatch=0
assert_ge "$compared" 1
assert_ge "$uncompared" 1
assert_eq $((compared + uncompared)) 100000 'the calls, compared or not'
assert_le "$(stat_of channel paths)" "$compared" 'the paths that were compared'
assert_le "$(stat_of channel steps_fast)" $((compared * 127)) 'the steps that were compared'

# That takes nothing from the tasks' share.
control clear
fix chain count=100
assert_stats channel compared=100 uncompared=0

# The tool says how many calls its verdict is of.
echo "echo chain count=100000 in=softirq >/sys/kernel/debug/ksfix/run" >work.sh
control 'del *'
kretstack count --unwinder verify ksfix_leaf -- sh work.sh >out 2>err
assert_grep 'unwinder: that is of [0-9]+ calls?; [0-9]+ more had no comparison' err
