# SPDX-License-Identifier: GPL-2.0
# description: help lists the formats that a command takes, and without -f the file's name chooses

for command in why leaks inflight list; do
	kretstack $command --help >usage
	assert_grep ' --format NAME +text or json$' usage
done
kretstack count --help >usage
assert_grep ' --format NAME .*svg' usage

recording=$ROOT/tests/recordings/v1.ks
for pair in svg:x.svg svg:X.SVG json:x.json json:x.jsonl folded:x.folded pprof:x.pb.gz \
	perfetto:x.perfetto.json text:x.txt text:svg; do
	kretstack report "$recording" -o "${pair#*:}"
	kretstack report "$recording" -f "${pair%:*}" -o expected
	assert cmp "${pair#*:}" expected
done
kretstack report "$recording" -f text -o x.svg
assert cmp x.svg x.txt
assert_status 2 kretstack why -o y.svg -- true 2>err
assert_grep 'why cannot write y.svg as svg: choose text or json with -f' err
