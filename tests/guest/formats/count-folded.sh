# SPDX-License-Identifier: GPL-2.0
# description: count's folded stacks are those of the module's counts file

load_fixture ksfix
load mode=count probes=ksfix_leaf
start folded count ksfix_leaf -f folded
"${DRIVE[@]}" 'chain value=-2 count=5' 'chain count=7' 'leaf value=-517 count=3 in=worker'
kill -TERM $!
wait $!
assert_grep ';ksfix_leaf[^;]*;EPROBE_DEFER 3$' folded
assert_eq "$(<folded)" "$(<"$KS/counts")"
