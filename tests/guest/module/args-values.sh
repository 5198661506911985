# SPDX-License-Identifier: GPL-2.0
# description: args= saves up to eight arguments, each under its type

start
control 'add ksfix_args args=int,u64,str,bool,u32,ptr,s16,u8'
fix args value=9
control 'del ksfix_args' 'add ksfix_args args=u32,void,str'
fix args
assert_results 'ksfix_args(-1, 2, "three", true, 2, NULL, -7, 8) = 9' \
	'ksfix_args(4294967295, _, "three") = 0'
