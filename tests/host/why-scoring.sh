# SPDX-License-Identifier: GPL-2.0
# description: the scoring of why's answers tells right from hedged, wrong and missing
# programs: jq

. "$ROOT/tests/guest/why/lib.sh"
. "$ROOT/tests/guest/why/lib-score.sh"

read_cases nothing-failed

cat >sample.txt <<'EOF'
case: sample
kind: bool
fails: rmdir EBUSY
origin: mod:inner
also: storer
reason: is_busy
message: in use
shows: /dir
line: fs/a.c:2-3 if (is_busy(dir) ||
EOF
read_case_file sample.txt
WHY_OPTIONS=(--rerun --lines)

# expect 'VERDICT|DETAILS' FILTER: judge a bare right answer after the filter has changed it.
expect() {
	jq -cn '{type: "stats"}, ({type: "why", outcome: "EBUSY", args: [{value: "/dir"}],
		origin: {function: "inner", outcome: "EBUSY"}} | '"$2"')' >sample.json
	assert_contains "$(judge_case sample)" "$1|reason message line|" "the score after $2"
}

expect 'right|' .
expect 'right|' '.origin.function = "inner.isra.0"'
expect 'right|' '.origin.function = "storer"'
expect 'missing|' empty
expect 'wrong|' '(.origin.function = "outer"), .'
expect 'wrong|' '.outcome = "ENOENT" | .origin.outcome = "ENOENT"'
expect 'wrong|' '.args = []'
expect 'wrong|' '.origin.function = "outer" | .alternatives = [{function: "other"}]'
expect 'hedged|' '.origin.function = "outer" | .alternatives = [{function: "inner"}]'
expect 'right|reason' '.reason = {function: "is_busy"}'
expect 'right|message' '.messages = ["a", "dir is in use"] | .reason = {function: "other"}'
expect 'right|line' '.check = {file: "fs/a.c", line: 3}'
expect 'right|line' '.check = {file: "fs/b.c", line: 9, inlined: [{file: "fs/a.c", line: 2}]}'
expect 'right|' '.check = {file: "fs/a.c", line: 5}'

# In this release the test has moved down.
mkdir -p linux/fs
printf '\n\n\nif (is_busy(dir) ||\n    forced)\n' >linux/fs/a.c
WHY_SOURCE=linux
expect 'right|line' '.check = {file: "fs/a.c", line: 5}'
expect 'right|' '.check = {file: "fs/a.c", line: 3}'

: >nothing-failed.json
assert_contains "$(judge_case nothing-failed)" 'right|'
cp sample.json nothing-failed.json
assert_contains "$(judge_case nothing-failed)" 'wrong|'
