# SPDX-License-Identifier: GPL-2.0
# description: kretcat prints the module's own text, byte for byte

# same_text REGEX...: `trace` shows the same calls without consuming them, and has each REGEX.
same_text() {
	local regex

	cp "$KS/trace" expected
	kretcat -n >actual
	diff expected actual || fail "kretcat's text differs"
	for regex; do
		grep -qE "$regex" actual || fail "no line matches $regex"
	done
	assert_eq "$(<"$KS/trace")" '' "what is left"
}

start stacks=16
for type in auto void bool s8 u16 s32 u64 plain64 ptr; do
	control "add ksfix_leaf ret=$type args=$type"
	for value in 0 1 -2 -600 -5000 4294967294; do
		fix leaf "value=$value"
	done
	control 'del ksfix_leaf'
done
same_text ' = -2 ENOENT ' ' = -600 E600 ' ' = NULL ' ' = true ' ' = 0xf+ec78 ' ' \[ksfix\]$'

control 'add do_sys_openat2 args=s32,ustr comm=opens scope=outer' 'add ksfix_string args=str,ustr,s32'
printf -v every_byte %b "$(printf '\\x%02x' {1..255})"
opens 1 "${every_byte:0:130}"
opens 1 "${every_byte:130}"
opens 1 "/$every_byte$every_byte"
fix bad_strings
control 'del do_sys_openat2' 'del ksfix_string'
same_text '"\\x01.*\\e.*\\".*\\x7f' '"\.\.\.' '<fault>' '\(NULL, NULL'

# More stacks than the table holds, a cut one, and a task that looks like a frame.
control 'add ksfix_leaf depth=20' 'add ksfix_twin'
fix paths frames=8 count=64
named $' => x\t\e' fix leaf in=hardirq
named $' => x\t\e' fix leaf
fix twin_a
fix depth frames=100
same_text '^\\x20=> x\\t\\e-' '<truncated>' ' ksfix_twin@0x'
