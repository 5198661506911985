# SPDX-License-Identifier: GPL-2.0
# description: inflight with no pattern groups blocked tasks by stack, dates them, and needs no module
# needs: CONFIG_SCHED_DEBUG

in_state() { [[ $(<"/proc/$1/status") == *$'State:\t'"$2"* ]]; }
now_us() { echo "${EPOCHREALTIME/./}"; }

# A writer to a frozen filesystem waits in state D.
truncate -s 8M image
mkfs.ext4 -q image
mkdir frozen
mount -o loop image frozen
fsfreeze -f frozen
trap 'fsfreeze -u frozen; wait; umount frozen' EXIT
began=$(now_us)
writers=()
for name in a b c; do
	(: >"frozen/$name") &
	writers+=($!)
done
mkdir frozen/d &
for task in "${writers[@]}" $!; do wait_until in_state "$task" D; done
blocked=$(now_us)
nap 0.5
least=$(($(now_us) - blocked))
kretstack inflight -f json >out
most=$(($(now_us) - began))

# shellcheck disable=SC2016
assert_jq '(.[0] | .count == 3 and .state == "D" and ([.tasks[].tid] | sort) == $writers and
		any(.stack[]; .function == "mnt_want_write") and
		all(.tasks[]; .blocked_ns / 1000 | . > $least * 0.9 and . < $most * 1.1)) and
	any(.[1:][]; .count == 1 and .tasks[0].comm == "mkdir")' out \
	--argjson writers "[$(IFS=,; echo "${writers[*]}")]" --argjson least $least --argjson most "$most"
assert_not test -e /sys/module/kretstack

kretstack inflight --comm mkdir >out
assert_grep '^1 task in state D$' out
assert_grep "^mkdir-$! \[[0-9]+\] blocked for [0-9.]+ m?s$" out
kretstack inflight --min-time 1000s >out
assert_eq "$(<out)" ''

unshare --pid --fork --mount-proc bash -c 'sleep 99 & sleep 0.5; kretstack inflight --state S; :' >out
assert_grep '^sleep-2 ' out
assert_no_grep '^mkdir' out
assert_status 1 unshare --pid --fork kretstack inflight 2>err
assert_grep "not this pid namespace's" err
