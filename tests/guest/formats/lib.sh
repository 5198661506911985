# SPDX-License-Identifier: GPL-2.0
# What the tests of count, record, report and --lines share.

RUN=/sys/kernel/debug/ksfix/run
# A COMMAND that makes the fixture run each of its arguments.
# shellcheck disable=SC2016
DRIVE=(sh -ec 'for request; do echo "$request" >"$0"; done' "$RUN")
unset DEBUGINFOD_URLS

load_both() {
	load
	load_fixture ksfix
}

# start OUTPUT ARG...: run the tool in the background until it traces. Its pid is $!.
start() {
	kretstack "${@:2}" >"$1" 2>"$1.err" &
	wait_until grep -qs '^kretstack: tracing' "$1.err"
}

# line_of FILE TEXT: the number of the first line of a fixture's source that has TEXT.
line_of() { grep -nF -m 1 -- "$2" "$ROOT/tests/fixture/$1" | cut -d: -f1; }

# other_build FILE: copy the fixture ksfix, changing nothing but its build id.
other_build() {
	printf '\4\0\0\0\24\0\0\0\3\0\0\0GNU\0%s' 01234567890123456789 >note
	objcopy --update-section .note.gnu.build-id=note "$FIXTURES/ksfix.ko" "$1"
}
