# SPDX-License-Identifier: GPL-2.0
# description: an inner call is kept only inside an outer one of the same task and context

start
control 'add ksfix_middle scope=outer comm=chosen' 'add ksfix_leaf scope=inner comm=nobody'
named chosen fix leaf value=1
named other fix chain value=2
named chosen fix chain value=3
named chosen fix chain value=4 in=hardirq
assert_results 'ksfix_'{leaf,middle}' = 3' 'ksfix_'{leaf,middle}' = 4'
assert_stats ksfix_leaf calls=4 filtered=2

control clear 'add ksfix_raise scope=outer' 'add ksfix_block scope=outer'
fix leaf value=5 in=hardirq
fix leaf value=6 in=worker
fix leaf value=7
assert_results 'ksfix_raise = '{0,0} 'ksfix_leaf = 7' 'ksfix_raise = 0'

control 'del ksfix_raise' clear
block
fix leaf value=8
release
assert_results 'ksfix_block = 0'
