# SPDX-License-Identifier: GPL-2.0
# description: count gives the totals of the raw calls, by stack and outcome, commonest first

load_both
work=('chain value=-2 count=5' 'chain count=7' 'leaf value=-13 count=30' 'chain value=-2')

kretstack count ksfix_leaf -f json -- "${DRIVE[@]}" "${work[@]}" >counted
assert_jq 'map(select(.type == "count")) |
	map([.stack[1].function, .outcome, .count]) ==
		[["ksfix_run_leaf", "EACCES", 30], ["ksfix_inner", "ok", 7], ["ksfix_inner", "ENOENT", 6]]
	and all(.count == (.histogram | map(.count) | add) and .max_ns <= .total_ns and
		.max_ns >= .histogram[-1].min_ns and .max_ns < 2 * .histogram[-1].min_ns)' counted

kretstack record ksfix_leaf -o calls.ks -- "${DRIVE[@]}" "${work[@]}"
kretstack report calls.ks --view count -f json >reported
untimed='del(.total_ns, .self_ns, .max_ns, .histogram)'
assert_eq "$(jq -c "$untimed" reported)" "$(jq -c "$untimed" counted)"

text=$(kretstack count ksfix_leaf -n 1 -- "${DRIVE[@]}" "${work[@]}")
assert_match "$text" '^ 69\.8%  ksfix_leaf: 30 calls
 +EACCES +30 100\.0%  mean .* \|x{40}'
assert_lacks "$text" ksfix_inner
