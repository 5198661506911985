# SPDX-License-Identifier: GPL-2.0
# description: a set gives each function its types, omits some, and covers a module that loads later

start
control 'member %s ksfix:ksfix_?32' 'member %s ksfix_s32 ret=s32' 'member %s ksfix_bool ret=bool' \
	'member %s ksfix_args args=s32,u8,str' 'omit %s ksfix_b*' 'member %s no_such_function' \
	'member %s ksnext:ksnext_init ret=void' 'add %s ret=u8'
assert_stats %s state=armed functions=3

check() {
	control clear
	fix types value=0xdeadbeeffffffff5
	fix args
	load_fixture ksnext
	rmmod ksnext
	assert_results 'ksfix_s32 = -11 EAGAIN' 'ksfix_u32 = 245' 'ksfix_args(-1, 2, "three") = 0' \
		ksnext_init
}
check
assert_eq "$(counter ksfix:ksfix_u32 calls %s)" 1

cp "$KS/control" saved
control 'del %s'
refused ENOENT 'add %s' 'no set'
cat saved >"$KS/control"
check

refused EINVAL 'member %s ksfix_leaf errors=all' 'only ret, args, fetch, where and link'
refused EINVAL 'member s ksfix_leaf' "set's name"
refused EINVAL 'member %s' 'needs a function'
