# SPDX-License-Identifier: GPL-2.0
# description: probing and names work with kptr_restrict=2

echo 2 >/proc/sys/kernel/kptr_restrict
start 'probes=ksfix:ksfix_le?f,ksfix_twin,filp_open'
fix chain
assert_stats ksfix_twin functions=2
assert_not load_fixture ksfail 2>/dev/null
rmmod ksfix
read_records
assert_whole "${stacks[0]}" "$CHAIN .* vfs_write"
assert_whole "${stacks[1]}" 'filp_open ksfail_open ksfail_find'
