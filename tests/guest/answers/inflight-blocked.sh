# SPDX-License-Identifier: GPL-2.0
# description: inflight with no pattern groups blocked tasks by stack, dates them, and needs no module
# needs: CONFIG_SCHED_DEBUG

blocked() { (($(</sys/kernel/debug/ksfix/blocked) == $1)); }
now_us() { echo "${EPOCHREALTIME/./}"; }

load_fixture ksfix
sleep 99 &
sleeper=$!
began=$(now_us)
waiters=
for _ in 1 2 3; do
	(echo block >/sys/kernel/debug/ksfix/run) &
	waiters+=${waiters:+,}$!
done
wait_until blocked 3
since=$(now_us)
nap 0.5
least=$(($(now_us) - since))
kretstack inflight --state S --pid "$sleeper,$waiters" -f json >out
most=$(($(now_us) - began))

# shellcheck disable=SC2016
assert_jq 'map(.count) == [3, 1] and .[1].tasks[0].comm == "sleep" and
	(.[0] | .state == "S" and ([.tasks[].tid] | sort) == $waiters and
		any(.stack[]; .function == "ksfix_block" and .module == "ksfix") and
		all(.tasks[]; .blocked_ns / 1000 | . > $least * 0.8 and . < $most * 1.1))' out \
	--argjson waiters "[$waiters]" --argjson least "$least" --argjson most "$most"
assert_not test -e /sys/module/kretstack

kretstack inflight --state S --cgroup "$(cut -d: -f3 /proc/self/cgroup)" --comm sleep >out
assert_grep '^1 task in state S$' out
assert_grep "^sleep-$sleeper \[[0-9]+\] blocked for [0-9.]+ m?s$" out
kretstack inflight --pid "$sleeper" >out
kretstack inflight --state S --pid "$sleeper" --min-time 1000s >>out
assert_eq "$(<out)" ''
echo release >/sys/kernel/debug/ksfix/run

# The shell is process 1 there, and waits for the tool.
unshare --pid --fork --mount-proc bash -c 'kretstack inflight --state S; :' >out
assert_grep '^bash-1 ' out
assert_no_grep '^sleep' out
assert_status 1 unshare --pid --fork kretstack inflight 2>err
assert_grep "not this pid namespace's" err
