# SPDX-License-Identifier: GPL-2.0
# description: inflight names the owner of a mutex with no module, and shows a cycle as a deadlock
# needs: fast CONFIG_DEBUG_INFO_BTF CONFIG_PROC_KCORE

load_fixture kshand
hands one_two &
first=$!
hands two_one &
second=$!
is_blocked() { grep -q '^State:.D' "/proc/$1/status" && ! grep -q msleep "/proc/$1/stack"; }
wait_until is_blocked $first
wait_until is_blocked $second

kretstack inflight --pid $first >out
# shellcheck disable=SC2094
kretstack inflight --pid $second -f json >json
kill -9 $first $second
wait

assert_grep '^  deadlock: ' out
assert_grep "^  hands-$first waits for the mutex kshand_second \[kshand\], which hands-$second holds" out
assert_grep "^  hands-$second waits for the mutex kshand_first \[kshand\], which hands-$first holds" out
assert_jq ".[0].tasks[0] | .deadlock and ([.blockers[] | [.kind, .waiter.tid, .holder.tid]] ==
	[[\"mutex\", $second, $first], [\"mutex\", $first, $second]])" json
assert_not test -d "$KS"
