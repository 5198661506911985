# SPDX-License-Identifier: GPL-2.0
# description: kretcat waits for calls, reports losses as trace_pipe does, and names what stops it

assert_status 1 kretcat 2>err
assert_grep 'load kretstack' err

start probes=ksfix_leaf buffer_kb=8
fix leaf count=2000
kretcat -n >out
lost=$(stat_of channel overwritten)
assert_eq "$(head -n 1 out)" "[LOST $lost RECORDS]"
assert_lines $((2000 - lost)) ': ksfix_leaf = ' out

kretcat >out &
for value in 1 2; do
	fix leaf "value=$value"
	wait_until grep -q "ksfix_leaf = $value " out
done
assert_status 1 kretcat 2>err
assert_grep 'another program is reading' err
