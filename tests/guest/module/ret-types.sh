# SPDX-License-Identifier: GPL-2.0
# description: ret= reads only as many bits as the type has

# expect VALUE RESULT...: the results are in the order of types[].
expect() {
	local value=$1 type wanted=(ksfix_void)

	for type in "${types[@]}"; do
		shift
		wanted+=("ksfix_$type = $1")
	done
	control clear
	fix types "value=$value"
	assert_results "${wanted[@]}"
}

types=(bool s8 u8 s16 u16 s32 u32 s64 u64 ptr)
start
for type in void "${types[@]}"; do
	control "add ksfix_$type ret=$type"
done

expect 0xdeadbeeffffffff5 true '-11 EAGAIN' 245 '-11 EAGAIN' 65525 '-11 EAGAIN' 4294967285 \
	-2401053088317177867 16045690985392373749 0xdeadbeeffffffff5
expect 0xdeadbeef00000000 false 0 0 0 0 0 0 \
	-2401053092612145152 16045690981097406464 0xdeadbeef00000000
expect 0 false 0 0 0 0 0 0 0 0 NULL
expect -517 true '-5 EIO' 251 '-517 EPROBE_DEFER' 65019 '-517 EPROBE_DEFER' 4294966779 \
	'-517 EPROBE_DEFER' '-517 EPROBE_DEFER' '-517 EPROBE_DEFER'

control 'del ksfix_s32' 'del ksfix_s64' 'add ksfix_s32 ret=int' 'add ksfix_s64 ret=long'
expect 0xfffffffe true '-2 ENOENT' 254 '-2 ENOENT' 65534 '-2 ENOENT' 4294967294 \
	4294967294 4294967294 0xfffffffe

control 'del ksfix_u64' 'add ksfix_u64 ret=plain64'
expect -1 true '-1 EPERM' 255 '-1 EPERM' 65535 '-1 EPERM' 4294967295 \
	'-1 EPERM' 18446744073709551615 '-1 EPERM'
