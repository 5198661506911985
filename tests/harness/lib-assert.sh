# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Assertions and waits, for guest and host tests alike.

# A failure shows even if the assertion has its output redirected.
exec {FAIL_FD}>&2

# fail MESSAGE: end the test. It counts in a subshell or a pipeline too.
fail() {
	local frame=1

	while [[ ${BASH_SOURCE[frame]-} == */lib*.sh ]]; do
		frame=$((frame + 1))
	done
	echo "${BASH_SOURCE[frame]:+${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}: }$*" \
		>&"$FAIL_FD"
	: >"${TEST_STATE:-/run}/failed"
	exit 1
}

# figure TEXT: something measured, which the runner prints under the test's result.
figure() { echo "$*" >>"${TEST_STATE:-/run}/figures"; }

assert() { "$@" || fail "failed: $*"; }
assert_not() { ! "$@" || fail "should have failed: $*"; }

# Each of these takes ACTUAL EXPECTED [WHAT].
assert_eq() { [[ $1 == "$2" ]] || fail "${3:-value} is '$1', expected '$2'"; }
assert_ne() { [[ $1 != "$2" ]] || fail "${3:-value} should not be '$1'"; }
assert_ge() { [ "$1" -ge "$2" ] || fail "${3:-value} is '$1', expected at least $2"; }
assert_le() { [ "$1" -le "$2" ] || fail "${3:-value} is '$1', expected at most $2"; }
assert_contains() { [[ $1 == *"$2"* ]] || fail "${3:-text} lacks '$2':"$'\n'"${1:0:4000}"; }
assert_lacks() { [[ $1 != *"$2"* ]] || fail "${3:-text} has '$2':"$'\n'"${1:0:4000}"; }
assert_match() { [[ $1 =~ $2 ]] || fail "${3:-text} does not match /$2/:"$'\n'"${1:0:4000}"; }

# assert_grep REGEX FILE: some line matches the extended regular expression.
assert_grep() {
	grep -aqE -- "$1" "$2" || fail "no line of $2 matches /$1/:"$'\n'"$(head -n 40 "$2")"
}

assert_no_grep() {
	local status=0

	grep -aE -m 10 -- "$1" "$2" >&2 || status=$?
	((status == 1)) || fail "$2 matches /$1/, or cannot be read"
}

# assert_status STATUS COMMAND...
assert_status() {
	local status=0

	"${@:2}" || status=$?
	assert_eq "$status" "$1" "the status of '${*:2}'"
}

# assert_jq FILTER FILE [JQ-OPTION...]: FILTER is true of the array of FILE's JSON lines.
assert_jq() {
	jq -es "${@:3}" "$1" "$2" >/dev/null || fail "not true of $2: $1"$'\n'"$(head -c 4000 "$2")"
}

# nap SECONDS: sleep without starting a process, so that no file is opened.
exec {NAP_FD}<> <(:)
nap() { read -rt "$1" -u "$NAP_FD" _ || true; }

# wait_until COMMAND...: retry until it succeeds, for WAIT seconds at most.
wait_until() {
	local deadline=$((SECONDS + ${WAIT:-60}))

	until "$@"; do
		((SECONDS < deadline)) || fail "timed out waiting for: $*"
		nap 0.05
	done
}
