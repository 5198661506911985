# SPDX-License-Identifier: GPL-2.0
# description: a call on a CPU that is going or coming wakes the reader, and leaves nothing to wait for
# needs: smp

online=/sys/devices/system/cpu/cpu1/online
has_read() { [[ $(<out) == *"$1 = "* ]]; }

start probes=sched_cpu_dying,workqueue_online_cpu,ksfix_leaf
cat "$KS/trace_pipe" >out &
wait_until is_asleep $!

echo 0 >$online
WAIT=20 wait_until has_read sched_cpu_dying
fix leaf
WAIT=20 wait_until has_read ksfix_leaf

wait_until is_asleep $!
echo 1 >$online
WAIT=20 wait_until has_read workqueue_online_cpu

# The channel goes while the CPU of its last call is away.
wait_until is_asleep $!
echo 0 >$online
kill $!
wait $! || true
assert_stats sched_cpu_dying calls=2 recorded=2
unload
