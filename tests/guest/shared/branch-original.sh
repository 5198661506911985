# SPDX-License-Identifier: GPL-2.0
# description: original gives the bytes under the kprobes of any channel, and of others even if they are jumps

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches

if is_x86; then
	# "xor %edx, %edx; mov $0x11223344, %edx", "jne", and "cmp %edi, (%rsi,%rcx,4); jne"
	optimizable=31d2ba4433 jump=75 compare=393c8e75
else
	# "mov x2, #2", "b.ne" and "cmp w3, w5"
	optimizable=420080d2 jump=41000054 compare=7f00056b
fi
add_event other "${at[optimizable]}"
wait_until is_jump
ksclient "branch ${at[jump]}" "branch ${at[big]}" \
	"!ksclient 'original ${at[compare]} 8' 'original 1000' 'original ${at[optimizable]}' >out"

assert_eq "$(grep '^original' out)" "original address=${at[jump]} bytes=$jump
original address=${at[optimizable]} bytes=$optimizable"
assert_grep '^refusal error=ENOENT original 1000' out

# The other probe is as it was.
wait_until is_jump
assert_lines 1 ksbranch "$KPROBES"
echo 2 >/sys/module/ksbranch/parameters/run
assert_lines 1 ' other: ' "$TRACEFS/trace"

# A branch there does not make the answer shorter.
ksclient "branch ${at[optimizable]}" "original ${at[optimizable]}" >out
assert_lines 1 "^original .* bytes=$optimizable\$" out

# The bytes are the same where a kprobe has just gone or never was, and nothing is left there.
echo 0 >"$TRACEFS/events/kprobes/other/enable"
echo >"$TRACEFS/kprobe_events"
ksclient "original ${at[optimizable]}" "original ${at[compare]}" >out
assert_grep "^original .* bytes=$optimizable\$" out
assert_grep "^original .* bytes=$compare" out
is_whole() { [[ $(</sys/module/ksbranch/parameters/addresses) == *first_byte=${optimizable:0:2}* ]]; }
wait_until is_whole
assert_no_grep ksbranch "$KPROBES"
