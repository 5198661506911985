# SPDX-License-Identifier: GPL-2.0
# description: a recording is private, and no later run destroys it

load_both
umask 022
record() { kretstack record ksfix_leaf -o "$1" -- sh -c "echo leaf value=$2 >$RUN"; }
value_in() { kretstack report "$1" | sed -n 's/.*ksfix_leaf = \([0-9]*\) .*/\1/p'; }

record a.ks 1
record - 9 >piped.ks
assert_eq "$(stat -c %a a.ks piped.ks | xargs)" '600 600'

ln -s a.ks link.ks
record link.ks 2 2>err
assert_grep 'is now .*a.ks.old' err
assert_eq "$(value_in a.ks.old) $(value_in a.ks)" '1 2'

cp a.ks copy
assert_status 125 kretstack trace ksfix_leaf -o a.ks -- touch ran 2>err
assert_grep 'a.ks is a recording' err
assert_not test -e ran
assert_status 127 kretstack tree ksfix_write -i ksfix_leaf --record a.ks -- no-such-program
assert cmp a.ks copy

assert_status 125 kretstack tree ksfix_write -i ksfix_leaf --record b.ks -o ./b.ks -- true 2>err
assert_grep 'b.ks is a recording' err
assert kretstack report b.ks
