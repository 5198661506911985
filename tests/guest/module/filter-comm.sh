# SPDX-License-Identifier: GPL-2.0
# description: comm= matches a glob against the task's name

start
control 'add ksfix_leaf comm=w[eo]b-?*' 'add ksfix_tail comm="two words"'
named web-1 fix leaf value=1
named web- fix leaf value=2
named a-web-1 fix leaf value=3
named wob-worker fix leaf value=4
named 'two words' fix tail value=5
named two fix tail value=6
assert_results 'ksfix_leaf = 1' 'ksfix_leaf = 4' 'ksfix_tail = 5'
