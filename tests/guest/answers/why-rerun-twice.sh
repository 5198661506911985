# SPDX-License-Identifier: GPL-2.0
# description: why --rerun finds the test in a function whose comparisons another run is probing

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load
load_fixture ksline
lines=(--lines --module-file "$FIXTURES/ksline.ko" -f json)

mkdir second
start why ksline_tests -i 'ksline:*' --rerun -p $$ -n 1 "${lines[@]}"
assert_not eval "echo 2 >$PARAMETERS/tests"
twice() { (($(grep -c 'kretstack: tracing' err) == 2)); }
wait_until twice

# Only the jumps lead to the cold part, so they must be read through the breakpoints.
(
	cd second || exit
	rerun tests 3 "${lines[@]}"
	assert_eq "$(place)" "jump ksline_tests $(marked cold)"
)

assert_not eval "echo 2 >$PARAMETERS/tests"
wait "$tool"
assert_eq "$(place)" "jump ksline_tests $(marked second)"
