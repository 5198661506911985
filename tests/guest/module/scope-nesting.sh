# SPDX-License-Identifier: GPL-2.0
# description: records say where a call stands among its parent's children

start
ksclient 'add ksfix_raise scope=outer' 'add ksfix_outer scope=inner' \
	'add ksfix_leaf scope=inner errors=all' start \
	"!echo chain value=-5 >$FIX/run; echo series value=-1 count=3 >$FIX/run" >out
mapfile -t calls < <(grep '^call ' out)
assert_eq "${#calls[@]}" 5
for i in "${!calls[@]}"; do
	ids[i]=$(field id "${calls[i]}")
done
assert_contains "${calls[0]}" " outer=${ids[2]} parent=${ids[1]} ordinal=1 children=0 "
assert_contains "${calls[1]}" " outer=${ids[2]} parent=${ids[2]} ordinal=1 children=1 "
assert_match "${calls[2]}" ' outer=0 parent=0 .* children=1 '
assert_contains "${calls[3]}" " outer=${ids[4]} parent=${ids[4]} ordinal=1 "
assert_contains "${calls[4]}" ' children=3 '
