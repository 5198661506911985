# SPDX-License-Identifier: GPL-2.0
# description: probes past the memory cap are refused, and the cap can be raised

start memory_mb=32 probes=ksfix_inner
control 'del ksfix_inner' clear
assert_stats channel memory_limit_kb=32768
idle=$(stat_of channel memory_kb)
refused ENOMEM 'add ksfix_leaf maxactive=65536' memory_mb
refused ENOMEM 'set buffer_kb=65536' memory_mb
refused ENOMEM 'add ksfix:* maxactive=4096' memory_mb
assert_kprobes 0
# The names of functions are kept until a clear.
control clear
assert_stats channel "memory_kb=$idle"

echo 512 >/sys/module/kretstack/parameters/memory_mb
control 'add ksfix_leaf maxactive=65536'
assert_ge "$(stat_of channel memory_kb)" $((idle + 65536))
fix leaf
assert_results 'ksfix_leaf = 0'
control 'del ksfix_leaf'
assert_le "$(stat_of channel memory_kb)" $((idle + 64))
