# SPDX-License-Identifier: GPL-2.0
# description: stats_raw has the same figures as stats

start probes=ksfix_leaf,ksnext:ksnext_open errors=all
fix series value=-3 count=5
fix depth frames=128
ksclient -f "$KS/stats_raw" >out
assert_grep '^stats spec=ksfix_leaf state=0 calls=6 recorded=3 filtered=2 .* missed_depth=1 ' out
assert_grep '^stats spec=ksnext:ksnext_open state=2 calls=0 ' out
assert_grep '^channel flags=1 ' out
assert_grep '^end dump=0' out
