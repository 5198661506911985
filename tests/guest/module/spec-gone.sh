# SPDX-License-Identifier: GPL-2.0
# description: a spec without a module is gone after an unload, and stays so

start probes=ksfix_leaf
fix leaf
rmmod ksfix
assert_stats ksfix_leaf state=gone calls=1
assert_kprobes 0
load_fixture ksfix
fix leaf
assert_stats ksfix_leaf state=gone calls=1
