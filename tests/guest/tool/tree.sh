# SPDX-License-Identifier: GPL-2.0
# description: tree shows callees and sleeps with either attachment, and a recording gives the same
# needs: icount

load
load_fixture ksfix
# shellcheck disable=SC2016
drive=(sh -ec 'for request; do echo "$request" >"$0"; done' "$FIX/run")

for attach in auto kretprobe; do
	tool 0 tree ksfix_repeat -i ksfix_outer,ksfix_leaf,ksfix_sleep --attach $attach --args \
		--record saved.ks -- "${drive[@]}" 'chain value=-2 count=3' 'sleep us=50000'
	assert_grep '\| \| ksfix_leaf\(value=-2\) = -2 ENOENT' out
	assert_grep '^  \* +[0-9.]+ m?s +[0-9.]+ m?s  \| \| <asleep>  \[woken by an interrupt, from hrtimer_wakeup' out
	kretstack report saved.ks >again
	assert diff -u out again
done
kretstack report saved.ks -f json >trees
assert_jq 'map(select(.type == "tree")) | length == 2 and
	(.[0].children | map(select(.type == "return") | .function)) == [range(3) | "ksfix_outer"] and
	([.[1] | recurse(.children[]?) | select(.type == "asleep")] | length == 1 and
	 .[0].duration_ns > 40e6)' trees

# The other calls stay in the kernel.
tool 0 record ksfix_repeat -i ksfix_sleep --min-time 400ms -o slow.ks -- \
	"${drive[@]}" 'sleep us=1' 'sleep us=400000 value=4' 'sleep us=1'
kretstack report slow.ks -f json >trees
assert_jq 'map(select(.type == "tree") | .children[] | select(.function).value) == [4]' trees

tool 0 tree ksfix_repeat -i ksfix_leaf --tree-size 4K -- "${drive[@]}" 'leaf count=500'
assert_grep '\| \[[34][0-9][0-9] calls lost here\]$' out
assert_grep 'cut: it grew past --tree-size' out

# A task that competes for the CPU is preempted, and does not sleep.
taskset 1 sh -c 'while :; do :; done' &
tool 0 tree ksfix_repeat -i ksfix_sleep -f json -- taskset 1 "${drive[@]}" 'leaf count=3000000'
kill $!
assert_jq 'map(select(.type == "tree").children[].type) | unique == ["preempted"]' out
