# SPDX-License-Identifier: GPL-2.0
# description: a channel whose probes were switched off in mid-run says so until it is cleared

switches=(/sys/kernel/debug/kprobes/enabled)
! has_ftrace_switch || switches+=(/proc/sys/kernel/ftrace_enabled)

start probes=ksfix_leaf
for switch in "${switches[@]}"; do
	fix leaf
	assert_no_grep blind "$KS/stats"
	echo 0 >"$switch"
	fix leaf
	# Longer than the gap that the docs say can go unseen.
	fix sleep us=200000
	echo 1 >"$switch"
	# On arm64 the function does not have a kprobe, and is still seen.
	if is_x86 || [[ $switch != *kprobes* ]]; then assert_stats ksfix_leaf calls=1; fi
	assert_stats channel blind=1
	control clear
done
