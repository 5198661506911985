# SPDX-License-Identifier: GPL-2.0
# description: an interrupt of code that uses the frame pointer for data ends the stack, with no warning
# needs: CONFIG_UNWINDER_FRAME_POINTER

start probes=ksfix_leaf
fix leaf in=no-bp
read_records
assert_match "${stacks[0]}" ' ksfix_in_hardirq .* raise_hardirq_no_bp <incomplete>$'
