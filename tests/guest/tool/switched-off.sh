# SPDX-License-Identifier: GPL-2.0
# description: the summary warns of probes that were switched off in mid-run

load
load_fixture ksfix
ways=(kretprobe:/sys/kernel/debug/kprobes/enabled)
! has_ftrace_switch || ways+=(shared:/proc/sys/kernel/ftrace_enabled)
for way in "${ways[@]}"; do
	start trace ksfix_leaf --attach "${way%:*}"
	scenario leaf value=1
	echo 0 >"${way#*:}"
	scenario leaf value=2
	scenario sleep us=200000
	echo 1 >"${way#*:}"
	stop
	assert_calls 'ksfix_leaf = 1'
	said 'an unknown number lost'
	said 'probes were switched off for a time'
done
