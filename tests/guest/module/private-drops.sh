# SPDX-License-Identifier: GPL-2.0
# description: a full private buffer keeps the oldest records and counts the others

start
ksclient 'set buffer_kb=8' 'add ksfix_leaf' start "!echo series count=5000 >$FIX/run" @read \
	"!echo leaf value=-1 >$FIX/run" stop 'dump stats' >out
kept=$(grep -c '^call ' out)
assert_ge "$kept" 20
assert_grep "^stats .* calls=5001 recorded=$kept filtered=0 dropped=$((5001 - kept)) " out
assert_grep "^loss dropped=$((5001 - kept)) overwritten=0" out
assert_eq "$(awk '$1 == "call" { print substr($5, 7) }' out)" "$(seq 0 $((kept - 2)); echo -1)"
