# SPDX-License-Identifier: GPL-2.0
# description: dump inflight gives each open call with an age that fits its sleep

start
ksclient 'add ksfix_block' start \
	"!echo block >$FIX/run & until [ \$(cat $FIX/blocked) = 1 ]; do :; done; sleep 0.1" \
	'dump inflight' @read "!echo release >$FIX/run" @poll @read 'dump inflight' >out
assert_declared out
assert_lines 1 '^inflight ' out
assert_lines 2 '^end dump=2' out
open=$(grep '^inflight ' out)
call=$(grep '^call ' out)
assert_eq "$(field id "$open")" "$(field id "$call")"
assert_ge "$(field age_ns "$open")" 100000000
assert_le "$(field age_ns "$open")" $(($(field return_ns "$call") - $(field entry_ns "$call")))
