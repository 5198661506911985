# SPDX-License-Identifier: GPL-2.0
# description: help lists the formats that a command takes, and a misleading file name gets a warning

for command in why leaks inflight list; do
	kretstack $command --help >usage
	assert_grep ' --format NAME +text or json$' usage
done
kretstack count --help >usage
assert_grep ' --format NAME .*svg' usage

recording=$ROOT/tests/recordings/v1.ks
kretstack report "$recording" -o x.svg 2>err
assert_grep 'warning: x.svg will hold text.* -f svg' err
kretstack report "$recording" -o x.svg -f svg 2>err
assert_no_grep 'will hold' err
kretstack report "$recording" -o x.txt 2>err
assert_no_grep 'will hold' err
