# SPDX-License-Identifier: GPL-2.0
# description: the scoring of why's answers tells right from wrong, and catches each kind of falsehood
# programs: jq python3 addr2line

mkdir -p cases saved reference/{source/fs,debug}

# A kernel in which each nop stands for a test. The labels must find them by their text.
cat >reference/source/fs/a.c <<'EOF'
int limit;
static inline __attribute__((always_inline)) int is_busy(int users)
{
	asm volatile("nop");
	return users;
}
void inner(int size)
{
	if (({ asm volatile("nop"); size; }) ||
	    ({ asm volatile("nop"); limit; }) ||
	    is_busy(size))
		__builtin_unreachable();
	asm volatile("nop"); /* another */
	asm volatile("nop"); /* its twin */
}
void callee(void)
{
	asm volatile("nop"); /* deep */
}
EOF
cc -O1 -g -fcf-protection=none -shared -nostdlib -o reference/debug/vmlinux reference/source/fs/a.c

cat >cases/sample.txt <<'EOF'
case: sample
kind: bool
fails: rmdir EBUSY
origin: mod:inner
also: storer
reason: callee
message: in use
shows: /dir
line: fs/a.c inner if (({
line 5: fs/a.c inner another
merged: fs/a.c inner another ... its twin
compares: size=1000, 127|128
within: fs/a.c callee deep
with: 9, limit=8
says: CAP_
never: try_to_unlazy

case: nothing
kind: nothing
fails: nothing
EOF
echo 'test 6.12.0' >saved/kernel
touch saved/{sample,nothing}.setup

# The offsets in inner() of its five nops.
read -r FIRST SECOND INLINED ANOTHER TWIN < <(
	objdump -d --disassemble=inner reference/debug/vmlinux |
		sed -nE 's/^0*(\w+) <inner>:/\1/p; s/^ *(\w+):.*\tnop *$/\1/p' |
		{ read -r start && while read -r at; do printf '%d ' $((0x$at - 0x$start)); done && echo; })

# shellcheck disable=SC2016
RIGHT='def at($offset): {function: "inner", offset: $offset};
	def several: .candidates = [{check, tests}, {check: at('$ANOTHER'), tests: []}] | del(.check, .tests);
	{type: "stats"}, ({
		type: "why", outcome: "EBUSY", args: [{value: "/dir"}], rerun: "jump",
		origin: {function: "inner", outcome: "EBUSY", args: [{name: "flags", value: 3}]},
		reason: {function: "callee"}, messages: ["a", "dir is in use"], check: at('$FIRST'),
		tests: [
			{text: "9 > limit (8)", op: ">", left: {value: 9}, right: {name: "limit", value: 8},
			 depth: 0},
			{text: "size (1000) > 127", op: ">", left: {name: "size", value: 1000},
			 right: {value: "0x7f"}, depth: 0},
			{text: "CAP_X", depth: 1, check: {function: "callee", offset: 0}}]}'

score() { "$ROOT/tests/guest/why/score" -c cases "$@" 2>&1 || echo "status $?"; }

# expect REGEX FILTER [FIRST-RUN-FILTER [OPTION...]]: score a right answer that the filter changed.
expect() {
	local options=("${@:4}") result

	((${#options[@]})) || options=(-d reference)
	jq -cn "$RIGHT | $2)" >saved/sample.json
	jq -cn "$RIGHT | ${3-$2})" >saved/sample.first.json
	result=$(score "${options[@]}" saved sample)
	assert_match "${result//$'\n'/ }" "$1" "the score after ${*:2}"
}
RIGHT_ALONE='^right +one-run values sample +inner: [^:]* something false 0 of 1$'

# The function
expect "$RIGHT_ALONE" .
expect '^right ' '.origin.function = "inner.isra.0"'
expect '^right ' '.origin.function = "storer"'
expect '^missing .*status 1' empty
expect '^wrong .*function is under 98%' '(.origin.function = "outer"), .'
expect '^wrong ' '.outcome = "ENOENT" | .origin.outcome = "ENOENT"'
expect '^wrong ' '.args = []'
expect '^hedged ' '.origin.function = "outer" | .alternatives = [{function: "inner"}]'

# The place
expect "$RIGHT_ALONE" ".check = at($SECOND)"
expect "$RIGHT_ALONE" ".check = at($INLINED)"
expect 'FALSE rerun: a test at inner.* a.c:13 .*status 1' ".check = at($ANOTHER)" .
expect '^right +- +values .*FALSE one run: a test at' . ".check = at($ANOTHER)"
expect '^right +1-of-2 +values .*one run is under 60%.*false 0 of' . several
expect 'FALSE one run: no candidate is right' . ".check = at($ANOTHER) | several"
expect 'FALSE one run: the second run found another' . ".check = at($SECOND)" -n
expect "$RIGHT_ALONE" . . -n

jq -cn "$RIGHT | .check = at($TWIN))" >saved/sample.lines.json
expect 'FALSE rerun: no doubt of the merged test' ".check = at($TWIN)"
jq -cn "$RIGHT | .check = at($TWIN) | .tests[1].came_from = at($FIRST))" >saved/sample.lines.json
expect "$RIGHT_ALONE" ".check = at($TWIN)"

# Values and names
expect "$RIGHT_ALONE" '.tests[1] |= (.op = "<=" | .right = .left | .left = {value: 128})'
expect "$RIGHT_ALONE" ".tests |= [.[1], .[0], .[2]] | .tests[0, 1].check = at($FIRST)"
expect 'FALSE rerun: .* does not compare' '.tests |= [.[1], .[0], .[2]]'
expect 'FALSE rerun: .* does not compare' '.tests[1].left.value = 999'
expect 'FALSE rerun: .* does not compare' '.tests[1].left.name = "count"'
expect 'FALSE rerun: .* does not compare' '.tests[1].left = {name: "count"} | .tests[1].right = {}'
expect 'FALSE rerun: .* contradicts 9, limit=8' '.tests[0].right.value = 7'
expect 'FALSE rerun: .* has values that are not <' '.tests[1].op = "<"'
expect 'FALSE one run: flags was 3, and not 9' '.tests[0].left.name = "flags"'
expect 'FALSE rerun: it says' '.after = {function: "try_to_unlazy"}'
expect 'FALSE rerun: it says' '.tests[0].text = "try_to_unlazy() = true"'

# What is lacking is not false.
expect '^right +one-run test .*is under 95%.*false 0 of' 'del(.tests[1].left.value)'
expect 'lacks compares: .*false 0 of 1$' 'del(.tests[1].left.name)'
expect 'lacks with: ' 'del(.tests[0])'
expect 'lacks says: .*lacks within: ' 'del(.tests[2])'
expect 'lacks within: ' ".tests[2].check = at($FIRST)"
expect 'lacks reason: .*status 1' 'del(.reason)'
expect 'lacks message: .*status 1' '.messages = []'
sed -i 's/^never: .*/must: rerun/' cases/sample.txt
expect 'falls short: sample .*status 1' 'del(.tests[0])'

# A label for one release replaces the plain one, and one that is not in the source is an error.
echo 'test 5.4.0' >saved/kernel
expect "$RIGHT_ALONE" ".check = at($ANOTHER)"
expect 'FALSE rerun: a test at' .
sed -i 's/inner another$/inner absent/' cases/sample.txt
expect 'is in the source 0 times status 1' .

assert_contains "$(score -d reference saved nothing)" 'function 1 of 1'
cp saved/sample.json saved/nothing.json
cp saved/sample.json saved/nothing.first.json
assert_contains "$(score -d reference saved nothing)" 'function 0 of 1'
