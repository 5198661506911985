# SPDX-License-Identifier: GPL-2.0
# description: with tree=failures the calls that have hits keep their nodes, and do not count as failed

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches
ksclient "branch ${at[jump]}" 'set tree_kb=1024' \
	'add ksbranch_root scope=root ret=s32 tree=failures errors=all' \
	'add ksbranch:ksbranch_[cmop]* scope=callee ret=s32' start "$(run 2)" "$(run 1)" >out
# With 2 nothing fails. With 1 only the root does, and ksbranch_other() is pruned.
assert_lines 1 '^call ' out
assert_eq "$(nodes out | sed 's/<[^ ]*//g; s/ksbranch_//g')" '1:middle 2:compare 1:other'
assert_lines 1 "^branch depth=3 from=${at[jump]} " out

# A hit in a function that has no probe belongs to the call that is open, and outside a tree to none.
ksclient "branch ${at[jump]}" "branch ${at[big]}" 'set tree_kb=1024' \
	'add ksbranch_middle scope=root' start "$(run 2)" >out
assert_lines 1 '^branch ' out
assert_grep "^branch depth=1 from=${at[jump]} " out
