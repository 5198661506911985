# SPDX-License-Identifier: GPL-2.0
# description: globs, duplicates and names work with kptr_restrict=2

echo 2 >/proc/sys/kernel/kptr_restrict
load
load_fixture ksfix
tool 0 trace 'ksfix_twi?' 'ksfix_alias*' 'path_opena?' --errors -- \
	sh -c "for s in twin_a twin_b alias; do echo \$s value=-5 >$FIX/run; done; $WORKLOADS/opens 1"
said 'tracing 4 functions'
assert_eq "$(calls | grep -c '^ksfix.* = -5 EIO')" 3
assert_grep '^ => do_sys_openat2\+0x' out
assert_no_grep '^ => 0x' out
