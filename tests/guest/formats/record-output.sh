# SPDX-License-Identifier: GPL-2.0
# description: record touches its file only once it traces, and can write to a pipe

load_both
echo precious >old.ks
assert_status 1 kretstack record no_such_function -o old.ks
assert_eq "$(<old.ks)" precious
assert_status 1 kretstack record no_such_function -o new.ks
assert_not test -e new.ks
assert_status 125 kretstack record ksfix_leaf -o no/dir.ks -- touch ran 2>err
assert_grep 'cannot write no/dir.ks: No such file' err
assert_not test -e ran

head -c 100000 /dev/zero >old.ks
assert_status 3 kretstack record ksfix_leaf -n 2 -o old.ks -- sh -c 'exit 3'
kretstack report old.ks 2>err
assert_no_grep warning err

kretstack record ksfix_leaf -n 4 -o - -- sh -c "echo noise; echo leaf count=9 >$RUN" |
	kretstack report - -f folded >stacks 2>err
assert_grep ';ok 4$' stacks
assert_grep ' 4 recorded' err
assert_no_grep warning err
