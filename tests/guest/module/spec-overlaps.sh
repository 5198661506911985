# SPDX-License-Identifier: GPL-2.0
# description: specs that overlap each get the call, unless one has unique=1

start maxactive=4 probes=ksfix:ksfix_leaf
control 'add ksfix:ksfix_lea* ret=bool' 'add ksfix:ksfix_le?f ret=void unique=1'
fix leaf
assert_stats ksfix:ksfix_leaf recorded=1
assert_grep '^ksfix:ksfix_lea\* state=armed .* recorded=1 ' "$KS/stats"
assert_grep '^ksfix:ksfix_le\?f .* calls=0 .* functions=0 ' "$KS/stats"
