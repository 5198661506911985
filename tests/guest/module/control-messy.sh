# SPDX-License-Identifier: GPL-2.0
# description: a list as people save it gives the same channel as a clean one

start
control ksfix_leaf 'add ksfix_inner ret=int' ksfix_outer
clean=$(<"$KS/control")
reset() { control 'del ksfix_'{leaf,inner,outer}; }

printf '\xef\xbb\xbf# probes\r\n\r\n  ksfix_leaf \t# why\r\n\tadd  ksfix_inner\tret=int \r\n' >list
printf ksfix_outer >>list
for size in 4096 1 5; do
	reset
	dd if=list "of=$KS/control" "bs=$size" status=none
	assert_eq "$(<"$KS/control")" "$clean" "the channel after writes of $size bytes"
done
assert_eq "$(<"$KS/error_log")" ''
