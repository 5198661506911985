# SPDX-License-Identifier: GPL-2.0
# description: a recording holds its losses, and the stacks that had no room in the table

load_both
kretstack record ksfix_leaf --stacks 4 -o calls.ks -- \
	"${DRIVE[@]}" 'paths count=64 frames=5' 'depth frames=150 count=3'
kretstack report calls.ks --view count -f json >totals 2>err
assert_jq '(.[:-1] | length == 32 and all(.count == 2)) and .[-1].missed_depth == 3' totals
assert_grep '67 calls: 64 recorded.* 3 lost' err
assert_grep '3 missed.*--depth' err
