# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The tool's helpers, and some for tests/fixture/ksmember.c.

. "$ROOT/tests/guest/tool/lib.sh"

RUN=/sys/module/ksmember/parameters/run

# visit N: have the fixture make N rounds of calls.
visit() { echo "$1" >"$RUN"; }

# assert_trace CALL...: the module's `trace` holds exactly these.
assert_trace() {
	cat "$KS/trace" >out
	assert_calls "$@"
}

# visits STATUS N ARGUMENT...: run the tool over N rounds.
visits() { tool "$1" "${@:3}" -- sh -c "echo $2 >$RUN"; }
