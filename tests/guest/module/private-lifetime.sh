# SPDX-License-Identifier: GPL-2.0
# description: a private channel starts stopped, is apart from the others and ends at close

start probes=ksfix_inner
ksclient 'add ksfix_leaf' "!echo chain value=1 >$FIX/run" start \
	"!ksclient 'add ksfix_outer' start '!echo chain value=2 >$FIX/run' >second" \
	stop "!echo chain value=3 >$FIX/run" >first
for file in first second; do
	assert_match "$(<"$file")" '^hello magic=KRETSTAK version=1 '
	assert_lines 1 '^call ' "$file"
	assert_grep '^call .* value=2 ' "$file"
	assert_declared "$file"
done
assert_no_grep 'function=ksfix_(inner|outer)' first
assert_grep 'frames=ksfix_outer' second
assert_results 'ksfix_inner = '{1,2,3}
assert_kprobes 1
assert_not ksclient '!rmmod kretstack' 2>/dev/null
