# SPDX-License-Identifier: GPL-2.0
# description: arming is refused while kprobes are switched off, as it would never fire

start
echo 0 >/sys/kernel/debug/kprobes/enabled
refused ENODEV 'add ksfix_leaf' 'switched off'
assert_kprobes 0

echo 1 >/sys/kernel/debug/kprobes/enabled
control 'add ksfix_leaf'
fix leaf
assert_results 'ksfix_leaf = 0'
