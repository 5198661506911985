# SPDX-License-Identifier: GPL-2.0
# description: a call that ends its function is given to that function

start probes=ksfix_leaf
fix last
read_records
assert_whole "${stacks[0]}" 'ksfix_leaf ksfix_noreturn ksfix_last kthread'
! is_x86 ||
	assert_grep '^ => ksfix_last\+(0x[0-9a-f]+)/\1 \[ksfix\]$' "$KS/trace"
