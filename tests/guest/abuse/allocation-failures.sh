# SPDX-License-Identifier: GPL-2.0
# description: each allocation of a command or a read fails in turn, and nothing is left
# needs: slow CONFIG_FAILSLAB kmemleak
# timeout: 900

# shellcheck source=tests/guest/abuse/lib-fail.sh
. "$ROOT/tests/guest/abuse/lib-fail.sh"

# undo COMMAND: after a write that succeeded. One that failed must have changed nothing.
undo() {
	[[ $outcome != ok ]] || control "$1"
	assert_eq "$(<"$KS/control")" "$before" "the channel after $outcome at allocation $n"
	assert_kprobes 0
	# Until then the channel keeps what records need to know of a function that was probed.
	control clear
	assert_stats channel "memory_kb=$memory"
}

remember() {
	control clear
	before=$(<"$KS/control")
	memory=$(stat_of channel memory_kb)
}

# each_write COMMAND UNDO
each_write() {
	remember
	fail_each "undo '$2'" write "$KS/control" "$1"$'\n'
}

start buffer_kb=8 stacks=16 maxactive=2
# What is made at its first use, and kept.
control "add ksfix_leaf pid=$$ follow=1 scope=outer" 'del ksfix_leaf'

each_write "add ksfix_leaf args=str pid=$$ follow=1 cgroup=/test comm=x errors=EIO scope=outer" \
	'del ksfix_leaf'
each_write 'add ksfix_twin' 'del ksfix_twin'
each_write 'add ksfix:ksfix_*er exclude=*_in_*' 'del ksfix:ksfix_*er'
each_write 'set mode=count buffer_kb=16 stacks=32' 'set mode=stream buffer_kb=8 stacks=16'
control ksfix_leaf 'disable ksfix_leaf'
each_write 'enable ksfix_leaf' 'disable ksfix_leaf'

control 'enable ksfix_leaf' ksfix_block
block
for file in trace trace_pipe trace_raw stats stats_raw counts inflight control error_log; do
	fail_each 'fix leaf' read "$KS/$file"
done
release
assert_adds_up
assert_no_leaks
