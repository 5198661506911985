# SPDX-License-Identifier: GPL-2.0
# description: branches are given while a module's load waits, reach its __init code, and go with its text
# programs: objdump

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
# offset FUNCTION: print that of its first comparison, as the disassembler sees it.
offset() {
	local start first

	read -r start first < <(objdump -d --no-show-raw-insn "--disassemble=$1" "$FIXTURES/ksbranch.ko" |
		awk '/^0.*:$/ { start = $1 } $2 == "cmp" { print start, $1; exit }')
	echo $((16#${first%:} - 16#$start))
}
cat >choose <<END
address() { printf %x \$((0x\$(grep -m1 " \$1.\[ksbranch" /proc/kallsyms | cut -d' ' -f1) + \$2)); }
echo "branch ksbranch:\$(address ksbranch_init $(offset init_module))"
echo "branch ksbranch:\$(address ksbranch_compare $(offset ksbranch_compare)) r5/1"
END
# Each load is in the background, and writes its status when it has ended.
loading=(@poll @read '!bash choose >commands' @send=commands 'resume ksbranch'
	'!until test -s status; do sleep 0.1; done; rm status'
	"!grep -c 'k  ksbranch_.*+0x[1-9a-f]' $KPROBES >>kprobes || true")
insmod="insmod $FIXTURES/ksbranch.ko"

ksclient 'set tree_kb=1024 hold_ms=10000' 'add ksbranch:ksbranch_[ir]* scope=root' start \
	"!($insmod init_value=0x20000000 2>/dev/null || true; echo >status) &" "${loading[@]}" @read \
	"!($insmod; echo >status) &" "${loading[@]}" "$(run 5)" 'dump modules' \
	'!rmmod ksbranch' "!grep -c ksbranch $KPROBES >>kprobes || true" >out

assert_no_grep '^refusal ' out
assert_lines 2 '^branch .* read=0 ' out
assert_lines 1 '^branch .* read=1 left=5 ' out
assert_eq "$(xargs <kprobes)" '0 1 0' 'the kprobes after a failed load, a good one, and rmmod'
assert_lines 2 '^text name=ksbranch .* init_size=[1-9]' out
assert_lines 1 '^text name=ksbranch .* init_size=0$' out

# The reader is told where the code is.
text=$(grep -m1 '^text ' out)
offset=$((16#$(field from "$(grep -m1 '^branch ' out)") - 16#$(field init "$text")))
assert_ge "$offset" 0
assert_le "$offset" "$(field init_size "$text")"
