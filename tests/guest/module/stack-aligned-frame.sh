# SPDX-License-Identifier: GPL-2.0
# description: a hook on the return of a caller that aligns its stack leaves the stack as it was

ours() { control ksfix_aligned; }

kretprobe() {
	echo 'r:aligned ksfix:ksfix_aligned' >"$TRACEFS/kprobe_events"
	echo 1 >"$TRACEFS/events/kprobes/aligned/enable"
}

unhook() {
	echo 0 >"$TRACEFS/events/enable"
	echo nop >"$TRACEFS/current_tracer"
	: >"$TRACEFS/kprobe_events"
}

start probes=ksfix_leaf
fix aligned
read_records
alone=${stacks[0]}
assert_whole "$alone" 'ksfix_leaf ksfix_seven ksfix_aligned ksfix_run_aligned ksfix_repeat'

for hooks in ours kretprobe graph 'ours graph' 'graph ours'; do
	control 'del *' clear ksfix_leaf
	for hook in $hooks; do
		$hook
	done
	fix aligned
	read_records
	assert_eq "${stacks[0]}" "$alone" "the stack under '$hooks'"
	unhook
done
