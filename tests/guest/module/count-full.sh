# SPDX-License-Identifier: GPL-2.0
# description: calls that find no room in the table of totals are counted as dropped

start probes=ksfix_leaf mode=count stacks=8
fix paths frames=8 count=256
fix paths frames=8 count=256
counted=$(awk '{ sum += $NF } END { print sum }' "$KS/counts")
assert_ge "$counted" 2
assert_le "$counted" 100
assert_stats ksfix_leaf calls=512 "recorded=$counted" "dropped=$((512 - counted))"
