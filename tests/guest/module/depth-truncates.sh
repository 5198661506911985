# SPDX-License-Identifier: GPL-2.0
# description: depth=N keeps the innermost frames and flags only a stack that was cut

# with DEPTH FRAMES
with() {
	control clear "add ksfix_leaf depth=$1"
	fix depth "frames=$2"
	assert_stats ksfix_leaf calls=1 recorded=1 nmissed=0
	control 'del ksfix_leaf'
	read_records
}

start
with 127 128
assert_match "${stacks[0]}" '^ksfix_leaf ksfix_recurse .* <truncated>$'
assert_depth "${stacks[0]}" 127
with 30 30
assert_whole "${stacks[0]}" ksfix_leaf
assert_depth "${stacks[0]}" 30
with 3 30
assert_eq "${stacks[0]}" 'ksfix_leaf ksfix_recurse ksfix_recurse <truncated>'
with 1 30
assert_eq "${stacks[0]}" 'ksfix_leaf <truncated>'
with 0 30
assert_match "${stacks[0]}" '^(<truncated>)?$'
