# SPDX-License-Identifier: GPL-2.0
# description: report prints the tests that a recording has saved, and survives hostile ones
# programs: jq python3

. "$ROOT/tests/host/lib-recordings.sh"

# Node 1 is check, in which the error begins, and node 2 a sleep.
TREE=$'call 1 value=-22\n check 1 value=-22\n asleep 1'
PLACE='1010 10 40  check\n\n\n'
LIMIT=':statement 0 0 jump >\nsize (9) > limit\n2 9 size\n0 0 limit\n'$PLACE
ALLOWED=':statement 0 0 jump ==\nallowed() = false\n1 0 allowed()\n1 0 \n1020 20 40  check\n\n\n'
OWNER=':statement 0 1 jump !=\nuid (-1) != 0\n2 ffffffffffffffff uid\n2 0 \n2008 8 40 mod allowed\n\n\n'
OTHER=':statement 1 0 jump \n\n0 0 \n0 0 \n1030 30 40  check\n\n\n'

# answer FACT...: the lines between the heading and the count; and the JSON, into object.
answer() {
	printf '%s\n' "$TREE" "$@" | sketch --tree >why.ks
	kretstack report why.ks --view why -f json 2>err | head -n 1 >object
	kretstack report why.ks --view why 2>err >text
	assert_grep '^call failed with EINVAL, which began in check$' text
	sed '1d; /^1 call/,$d' text
}

assert_eq "$(answer "$LIMIT" "$ALLOWED" "$OWNER" ':explanation 1 1 3')" "\
  because size (9) > limit, and allowed() = false
    in allowed, because uid (-1) != 0
  the test that decided is at check+0x20"
assert_jq '.[0] | .check == {function: "check", offset: 32} and (has("candidates") | not) and
	.tests[0] == {depth: 0, function: "check", text: "size (9) > limit", op: ">",
		left: {value: 9, name: "size"}, right: {value: null, name: "limit"},
		check: {function: "check", offset: 16}} and
	.tests[1].left.value == false and
	(.tests[2] | .depth == 1 and .left.value == -1 and .check.module == "mod")' object

assert_eq "$(answer "$LIMIT" "$OTHER" ':explanation 1 1 2')" "\
  because of one of these:
    size (9) > limit, at check+0x10
    the test at check+0x30"
assert_jq '.[0] | [.candidates[].check.offset] == [16, 48] and (has("check") or has("tests") | not)' object

assert_eq "$(answer "$LIMIT" "$OTHER" ':explanation 1 1 2' "$LIMIT" ':rerun 1 0 1 jump 0 2 0 1 0')" "\
  because size (9) > limit
  the test that decided is at check+0x10
  the second run ruled out another origin that the first had left open"
assert_jq '.[0] | .rerun == "jump" and .settled' object
assert_contains "$(kretstack report why.ks --view why --no-rerun 2>err)" 'because of one of these'

# Text from a file stays text.
assert_contains "$(answer "${LIMIT/size (9)/\\033[2J\\377\\r}" ':explanation 1 1 1')" 'because \x1b[2J\xff\r > limit'
assert_jq '.[0].tests[0].text == "\u001b[2J\ufffd\r > limit"' object

# Half of an explanation would be a false one, so one that is malformed gives nothing.
ignored() { assert_eq "$(answer "$@")" '' "the answer with '$1'"; }
ignored "$LIMIT"
ignored "$LIMIT" ':explanation 1 1 2'
ignored "$LIMIT" ':explanation 2 1 1'
ignored "$OWNER" ':explanation 1 1 1'
ignored "$OTHER" ':explanation 1 1 1'
for change in 'jump/lost' 'jump >/jump >>>' '2 9/7 9' '2 9/2 x' '1010 10 40  check/' 'check\\n\\n\\n/check' \
	'check\\n\\n\\n/check\\n1 1 1  f\\n\\n'; do
	ignored "${LIMIT/${change%/*}/${change#*/}}" "$ALLOWED" ':explanation 1 1 2'
done
mapfile -t many < <(for _ in {1..257}; do echo "$LIMIT"; done)
ignored "${many[@]}" ':explanation 1 1 101'
for rerun in 'jump 0 9 0 1 0' 'jump 0 3 0 1 0' 'jump 0 0 0 1 0' 'jump 0 2 9 1 0' 'new 0 2 0 1 0' \
	'different 9999 0 0 0 0' 'jump'; do
	ignored ":rerun 1 0 0 $rerun"
done
