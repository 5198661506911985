# SPDX-License-Identifier: GPL-2.0
# description: a write runs up to its first refused command

start
printf '%s\n' ksfix_leaf nothing ksfix_inner >list
assert_not dd if=list "of=$KS/control" status=none 2>/dev/null
assert_stats ksfix_leaf state=armed
assert_kprobes 1

printf '%s\n' 'del ksfix_leaf' 'del nothing' ksfix_inner >list
assert_not dd if=list "of=$KS/control" status=none 2>/dev/null
assert_kprobes 0
