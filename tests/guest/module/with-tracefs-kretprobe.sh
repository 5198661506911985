# SPDX-License-Identifier: GPL-2.0
# description: stacks stay whole beside a tracefs kretprobe, whichever came first

theirs() {
	printf '%s\n' "r:leaf ksfix_leaf \$retval" 'r:inner ksfix_inner' >"$TRACEFS/kprobe_events"
	echo 1 >"$TRACEFS/events/kprobes/enable"
}

ours() { control ksfix_leaf; }

start
for order in 'theirs ours' 'ours theirs'; do
	for step in $order; do
		$step
	done
	fix chain value=5 count=2
	assert_results 'ksfix_leaf = '{5,5}
	assert_whole "${stacks[0]}" "$CHAIN .* vfs_write"
	assert_eq "${stacks[1]}" "${stacks[0]}"
	assert_lines 2 ' <- ksfix_leaf.* arg1=(0x)?5$' "$TRACEFS/trace"
	echo 0 >"$TRACEFS/events/kprobes/enable"
	: >"$TRACEFS/kprobe_events"
	: >"$TRACEFS/trace"
	control 'del ksfix_leaf' clear
done
