# SPDX-License-Identifier: GPL-2.0
# description: frames in freed init text keep their names, and the rest stays armed

load 'probes=ksnext:*' ret=int
load_fixture ksnext
assert_stats 'ksnext:*' state=armed
assert_no_grep 'GONE' /sys/kernel/debug/kprobes/list
assert_not load_fixture ksfail 2>/dev/null
read_records
assert_whole "${stacks[0]}" 'ksnext_open ksnext_find ksnext_setup ksnext_init'
rmmod ksnext
read_records
assert_whole "${stacks[4]}" 'ksnext_open (ksnext_exit|cleanup_module)'
