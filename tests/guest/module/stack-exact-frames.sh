# SPDX-License-Identifier: GPL-2.0
# description: only the function and an interrupted instruction are exact frames

start
ksclient 'add ksfix_leaf' start "!echo leaf >$FIX/run" >task
assert_grep '^stack .* frames=ksfix_leaf!;[^!]*$' task
ksclient 'add ksfix_leaf' start "!echo leaf in=hardirq >$FIX/run" >interrupt
assert_grep '^stack .* frames=ksfix_leaf!;[^!]*;(asm_sysvec_irq_work|el1h_64_irq);[^;!]*!;[^!]*$' interrupt
