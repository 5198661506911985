# SPDX-License-Identifier: GPL-2.0
# description: set changes later specs only, add overrides it, and an empty value resets

start probes=ksfix_leaf ret=bool
control 'set ret=u8' ksfix_inner 'add ksfix_middle ret=s8' 'set ret=' ksfix_outer
fix chain value=-2
assert_results 'ksfix_leaf = true' 'ksfix_inner = 254' 'ksfix_'{middle,outer}' = -2 ENOENT'

control 'del ksfix_'{leaf,inner,middle,outer}
assert_results 'ksfix_leaf = true' 'ksfix_inner = 254' 'ksfix_'{middle,outer}' = -2 ENOENT'
control 'set buffer_kb=64'
assert_results
assert_stats channel stacks=0
