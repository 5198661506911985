# SPDX-License-Identifier: GPL-2.0
# description: with the released module today's tool says what is lacking, and read and kretcat work
# needs: slow release

insmod "$RELEASED_MODULE"
load_fixture ksfix
for command in trace list; do
	assert_status 1 "$TOOL" $command ksfix_leaf 2>err
	assert_grep "cannot arm sets of functions.*install the module of version .*'rmmod kretstack'" err
done
assert_status 1 "$TOOL" doctor >out
assert_grep '^FAIL +version' out

control 'add ksfix_leaf'
echo leaf value=-13 >/sys/kernel/debug/ksfix/run
"$TOOL" read -n 1 >out
assert_grep 'ksfix_leaf = -13 EACCES' out

echo chain value=-2 >/sys/kernel/debug/ksfix/run
cp "$KS/trace" expected
assert_grep 'ksfix_leaf = -2 ENOENT' expected
assert_eq "$(kretcat -n)" "$(<expected)"
