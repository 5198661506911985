# SPDX-License-Identifier: GPL-2.0
# description: a glob on the kernel arms what ftrace lists, with one pool, and del * removes all

start 'probes=tcp_v4_*,vmlinux:vfs_read'
grep -E '^tcp_v4_' "$TRACEFS/available_filter_functions" | sort >expected
grep -oE '^tcp_v4_[^ ]*' "$TRACEFS/enabled_functions" | sort >armed
assert diff expected armed
assert_stats 'tcp_v4_*' state=armed attach=shared "functions=$(wc -l <expected)"

# An exact name has a kretprobe of its own, where that costs no more.
if is_x86; then
	assert_kprobes 1
	assert_grep ' [kr] +vfs_read\+' /sys/kernel/debug/kprobes/list
else
	assert_stats vmlinux:vfs_read attach=shared
fi
assert_grep '^vmlinux:vfs_read state=armed .* recorded=[1-9]' "$KS/stats"
refused ENOENT 'add vmlinux:ksfix_leaf' 'no function'
refused ENOENT 'add no_such_*' 'no function matches'
refused EOPNOTSUPP 'add vfs_caches_init' '__init code'

control 'add *:ksnext_*'
assert_stats '*:ksnext_*' state=waiting
load_fixture ksnext
assert_eq "$(counter ksnext:ksnext_init recorded)" 1
rmmod ksnext
assert_stats '*:ksnext_*' state=waiting

control 'del *'
assert_lines 1 . "$KS/stats"
assert_eq "$(cat "$TRACEFS/enabled_functions" /sys/kernel/debug/kprobes/list)" ''
