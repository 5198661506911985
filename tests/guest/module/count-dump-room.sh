# SPDX-License-Identifier: GPL-2.0
# description: a dump of counts that has no room is made as it is read, whatever harmless lines follow

start
printf 'dump counts\r\n\n# a comment\nstop\ndisable ksfix_leaf\n' >commands
# The records take 5 MB, and the cap leaves none.
# shellcheck disable=SC2016
ksclient 'set mode=count stacks=65536 max_cpu=100' 'add ksfix_leaf fetch=n=$arg1:s32' start \
	"!echo series value=0 count=15000 >$FIX/run" \
	'!echo 1 >/sys/module/kretstack/parameters/memory_mb' @send=commands >out
assert_no_grep '^refusal' out
assert_eq "$(grep -c '^count ' out)" 15000
assert_grep '^end ' out
