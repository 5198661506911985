# SPDX-License-Identifier: GPL-2.0
# description: NAME.llvm.N has the prototype of NAME, unless it shares that name
# programs: objcopy

load
objcopy --redefine-sym ksfix_s32=ksfix_s32.llvm.1234 \
	--redefine-sym ksstruct_pair=ksstruct_word.llvm.5 "$FIXTURES/ksodd.ko" ksodd.ko
insmod ksodd.ko
tool 0 trace ksfix_s32 --args --where 'value == 0' -- sh -c 'echo 0 >/sys/module/ksodd/parameters/run'
assert_calls 'ksfix_s32.llvm.1234(value=0) = NULL'
tool 0 list ksstruct_word.llvm.5
assert_grep 'no prototype, as BTF does not tell functions of one name apart' out
