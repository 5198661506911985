# SPDX-License-Identifier: GPL-2.0
# description: count and record give nested calls self times that add up to the outermost

load_both
functions=(ksfix_write ksfix_repeat ksfix_tail ksfix_leaf ksfix_sleep)
requests=('tail count=5 value=-2' 'sleep us=20000 value=-2')
adds_up='map(select(.type == "count")) | length >= 4 and
	(map(.self_ns) | add) == (map(select(.function == "ksfix_write").total_ns) | add) and
	all(.[] | select(.function == "ksfix_sleep"); .self_ns == .total_ns and .self_ns >= 20e6)'

kretstack count "${functions[@]}" -f json -- "${DRIVE[@]}" "${requests[@]}" >counted
assert_jq "$adds_up" counted
kretstack record "${functions[@]}" -o calls.ks -- "${DRIVE[@]}" "${requests[@]}"
kretstack report calls.ks --view count -f json >reported
assert_jq "$adds_up" reported
