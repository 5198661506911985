# SPDX-License-Identifier: GPL-2.0
# description: branches= puts a function's conditional jumps in its trees, also in __init code
# arch: x86_64
# programs: objdump

load
# jumps FUNCTION: print the offsets of its conditional jumps, as the disassembler sees them.
jumps() {
	objdump -d --no-show-raw-insn "--disassemble=$1" "$FIXTURES/ksline.ko" | awk '
		/^0.*:$/ { start = $1 }
		$2 ~ /^j/ && $2 != "jmp" { print start, substr($1, 1, length($1) - 1) }' |
		while read -r start at; do echo $((16#$at - 16#$start)); done
}

# seen: print the offsets of the jumps in the trees.
seen() {
	local start from

	start=$(field address "$(grep '^code ' out)")
	sed -n 's/^branch from=\([^ ]*\) .*/\1/p' out | while read -r from; do
		echo $((16#$from - 16#$start))
	done
}

ksclient 'set tree_kb=64' 'add ksline:ksline_init scope=root branches=ksline_init' start \
	"!insmod $FIXTURES/ksline.ko fail_init=2 2>/dev/null || true" >out
assert_grep '^code .* error=0$' out
assert_eq "$(seen)" "$(jumps init_module)"

load_fixture ksline
ksclient 'set tree_kb=64' 'add ksline_tests scope=root branches=other,ksline_tests' start \
	'!echo 3 2>/dev/null >/sys/module/ksline/parameters/tests || true' \
	'!grep -c " k  *ksline_tests" /sys/kernel/debug/kprobes/list >probes' >out
assert_grep '^code .* cold_size=[1-9].* error=0$' out
assert_eq "$(seen | head -n 3)" "$(jumps ksline_tests | head -n 3)"
# One kprobe for each jump, and no other.
assert_eq "$(<probes)" "$({ jumps ksline_tests; jumps ksline_tests.cold; } | wc -l)"
assert_no_grep ksline /sys/kernel/debug/kprobes/list
