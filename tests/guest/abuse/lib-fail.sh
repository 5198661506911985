# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Fault injection, one allocation at a time.

for knob in failslab/{ignore-gfp-wait,verbose} fail_usercopy/verbose \
	fail_page_alloc/{ignore-gfp-wait,ignore-gfp-highmem,min-order,verbose}; do
	echo 0 >"/sys/kernel/debug/$knob"
done

# fail_each CHECK OPERATION...: run failnth for each n until the operation has fewer allocations,
# and the code CHECK after each, with $n and $outcome set.
fail_each() {
	local n=0 outcome reached=injected refusals=0

	while [[ $reached == injected ]]; do
		n=$((n + 1))
		read -r outcome reached <<<"$(failnth "$n" "${@:2}")"
		[[ $outcome == ok ]] || refusals=$((refusals + 1))
		eval "$1"
	done
	assert_eq "$outcome" ok "the outcome of '${*:2}' without a fault"
	assert_ge "$refusals" 1
	figure "$2 ${3##*/}${4:+ ${4%%[ $'\n']*}}: $((n - 1)) faults, $refusals reported"
}
