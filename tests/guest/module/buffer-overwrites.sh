# SPDX-License-Identifier: GPL-2.0
# description: a full default buffer keeps the newest records and counts the others

start probes=ksfix_leaf buffer_kb=8 depth=1
fix series count=5000
assert_stats ksfix_leaf calls=5000 recorded=5000 dropped=0

read_records
kept=${#results[@]}
assert_ge "$kept" 20
assert_eq "${results[0]}" "ksfix_leaf = $((5000 - kept))"
assert_eq "${results[-1]}" 'ksfix_leaf = 4999'
assert_stats channel "overwritten=$((5000 - kept))"

ksclient -f "$KS/trace_raw" >out
assert_lines "$kept" '^call ' out
assert_grep "^loss dropped=0 overwritten=$((5000 - kept))$" out
assert_declared out
