# SPDX-License-Identifier: GPL-2.0
# description: why --rerun gives the line of the test that failed, in __init code too

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load

assert_not kretstack why ksline:ksline_init -i 'ksline:*' --rerun --lines -f json -- \
	insmod "$FIXTURES/ksline.ko" fail_init=2 >out
assert_eq "$(place)" "jump ksline_init $(marked init-second)"

load_fixture ksline
rerun tests 2 --lines --module-file "$FIXTURES/ksline.ko"
assert_grep '^  the test that decided is at ksline_tests\+0x[0-9a-f]+ \[ksline\]$' out
assert_grep "^    in ksline_tests, at .*ksline.c:$(marked second): if \(ksline_work\(value\) == 2\)" out
assert_eq "$(<runs)" $'run\nrun'
