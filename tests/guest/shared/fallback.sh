# SPDX-License-Identifier: GPL-2.0
# description: without sharing, a glob gets kretprobes, and one that would take minutes is refused

start share=0 maxactive=2
refused ENODEV 'add ksfix_leaf attach=shared' 'share=0'
refused E2BIG 'add *' 'minutes.*share=0'
assert_kprobes 0

control 'add ksfix_?32'
assert_kprobes 2
assert_no_grep attach=shared "$KS/stats"
assert_contains "$(dmesg)" 'each function gets a kretprobe of its own'
fix types value=1
assert_results 'ksfix_s32 = 1' 'ksfix_u32 = 1'
