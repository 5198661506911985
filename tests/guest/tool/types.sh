# SPDX-License-Identifier: GPL-2.0
# description: values have the types that BTF gives, before the kernel filters them

load
load_fixture ksfix
typed=(ksfix_{{s,u}{8,16,32,64},void,bool,ptr,enum})
types() { tool 0 trace "${typed[@]}" "${@:2}" -- sh -c "echo types value=$1 >$FIX/run"; }

types 0xdeadbeeffffffff5
assert_calls ksfix_void 'ksfix_bool = true' 'ksfix_s8 = -11 EAGAIN' 'ksfix_u8 = 245' \
	'ksfix_s16 = -11 EAGAIN' 'ksfix_u16 = 65525' 'ksfix_s32 = -11 EAGAIN' \
	'ksfix_u32 = 4294967285' 'ksfix_s64 = -2401053088317177867' \
	'ksfix_u64 = 16045690985392373749' 'ksfix_ptr = 0xdeadbeeffffffff5' 'ksfix_enum = -11 EAGAIN'
types 0xdeadbeeffffffdfb --errno EPROBE_DEFER
assert_calls ksfix_{s16,s32,enum}' = -517 EPROBE_DEFER'
said 'ksfix_bool returns bool, which is never an error'
types 0 --errors
assert_calls 'ksfix_ptr = NULL'

typed=(ksfix_enum ksfix_u64)
types 2
assert_calls 'ksfix_u64 = 2' 'ksfix_enum = KSFIX_BLUE'
types -524 --ret long --errors
assert_calls ksfix_{u64,enum}' = -524 ENOTSUPP'
