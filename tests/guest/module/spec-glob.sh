# SPDX-License-Identifier: GPL-2.0
# description: MODULE:GLOB arms what matches and can be probed, less what exclude= names

start maxactive=4 attach=kretprobe
control 'add ksfix:ksfix_*er exclude=*_in_*,ksfix_o*'
assert_kprobes 1
fix chain
assert_results 'ksfix_inner = 0'
control 'del ksfix:ksfix_*er' clear 'add ksfix:*'

assert_kprobes "$(stat_of 'ksfix:*' functions)"
assert_no_grep '__pfx|\.cold' /sys/kernel/debug/kprobes/list
if is_x86; then
	assert_no_grep whole_register /sys/kernel/debug/kprobes/list
	assert_ge "$(stat_of 'ksfix:*' skipped)" 1
fi
fix chain
read_records
assert_whole "${stacks[0]}" "$CHAIN"
assert_contains "${results[*]}" 'ksfix_leaf = 0 ksfix_inner = 0 ksfix_middle = 0 ksfix_outer = 0'
