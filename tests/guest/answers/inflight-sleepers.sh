# SPDX-License-Identifier: GPL-2.0
# description: with no task in state D, inflight shows a wait for a lock, and no ordinary sleep
# needs: CONFIG_SCHED_DEBUG

sleep 99 &
sleeper=$!
exec 8>lock
flock 8
flock lock true 8>&- &
waiter=$!
wait_until grep -q -- "-> FLOCK .* $waiter " /proc/locks
nap 1.5

kretstack inflight --pid "$sleeper,$waiter" >out 2>err
assert_grep "^flock-$waiter \[[0-9]+\] blocked for" out
assert_no_grep '^sleep' out
assert_grep '0 tasks in state D' err
assert_grep 'state S --min-time' err
assert_eq "$(kretstack inflight --pid "$sleeper,$waiter" -f json)" ''
