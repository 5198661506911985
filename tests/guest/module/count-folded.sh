# SPDX-License-Identifier: GPL-2.0
# description: mode=count gives folded stacks by outcome, commonest first, and no records

start probes=ksfix_leaf mode=count ret=ptr depth=3
fix chain value=-2 count=5
fix series value=1 count=30
fix chain count=7
fix chain value=-12
assert_results
assert_stats ksfix_leaf calls=43 recorded=43
assert_eq "$(sed 's/ \[ksfix\]//g' "$KS/counts")" \
	"<truncated>;ksfix_repeat;ksfix_run_series;ksfix_leaf;ok 30
<truncated>;ksfix_middle;ksfix_inner;ksfix_leaf;NULL 7
<truncated>;ksfix_middle;ksfix_inner;ksfix_leaf;ENOENT 5
<truncated>;ksfix_middle;ksfix_inner;ksfix_leaf;ENOMEM 1"

control clear
assert_eq "$(<"$KS/counts")" ''
fix chain
assert_grep ';NULL 1$' "$KS/counts"
