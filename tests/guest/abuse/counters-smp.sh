# SPDX-License-Identifier: GPL-2.0
# description: no call is lost or counted twice when two CPUs call at once
# needs: smp
# programs: taskset

start probes=ksfix_leaf buffer_kb=16
taskset -c 0 sh -c "echo paths frames=6 count=10000 >$FIX/run" &
taskset -c 1 sh -c "echo paths frames=6 count=10000 >$FIX/run" &
ksclient -f "$KS/trace_raw" @poll @read >first
wait
ksclient -f "$KS/trace_raw" >rest
assert_stats ksfix_leaf calls=20000 recorded=20000
assert_eq $(($(cat first rest | grep -c '^call ') + $(stat_of channel overwritten))) 20000
assert_declared first
assert_declared rest

control 'del ksfix_leaf' 'set mode=count' ksfix_leaf
taskset -c 0 sh -c "echo paths frames=6 count=6400 >$FIX/run" &
taskset -c 1 sh -c "echo paths frames=6 count=6400 >$FIX/run"
wait
assert_lines 64 . "$KS/counts"
assert_lines 64 ';ok 200$' "$KS/counts"
