# SPDX-License-Identifier: GPL-2.0
# description: a pattern can name source files, of a module that is loaded or not

ko=(--module-file "$FIXTURES/ksfix.ko")
load
tool 0 list 'ksfix::ksfix_waits.c' "${ko[@]}"
assert_grep '^ksfix:ksfix_sleep ' out
assert_no_grep ksfix_leaf out

# Of the two functions named ksfix_twin, only the one in that file is probed.
load_fixture ksfix
tool 0 trace ':ksfix_st*.c' -l "${ko[@]}" -f json -- \
	sh -c "for s in chain twin_a twin_b types; do echo \$s >$FIX/run; done"
assert_jq 'map(select(.stack)) | all(.stack[0].file | test("ksfix_stacks.c|\\.h$")) and
	any(.function == "ksfix_leaf") and (map(select(.function == "ksfix_twin")) | length == 1)' out

tool 1 list 'ksfix::none.c' "${ko[@]}"
said 'no function was compiled from none.c'
tool 1 list 'ksfix::ksfix_stacks.c'
said 'needs debug information, and there is none for ksfix'
tool 1 list vfs_read -x :fs/read_write.c
said 'cannot be excluded'
