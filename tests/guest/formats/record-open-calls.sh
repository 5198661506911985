# SPDX-License-Identifier: GPL-2.0
# description: a recording keeps the stacks of the calls that are open at its end

is_blocked() { (($(</sys/kernel/debug/ksfix/blocked))); }

load_both
start out record ksfix_block --args -o open.ks
recorder=$!
echo block value=7 >"$RUN" &
wait_until is_blocked
kill -INT $recorder
wait $recorder
echo release >"$RUN"

kretstack report open.ks --view inflight >open
assert_grep 'ksfix_block\(value=7\) in flight' open
assert_grep '^ => ksfix_run_block\+' open
kretstack report open.ks 2>err
assert_grep '1 call had not returned at the end' err
