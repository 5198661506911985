# SPDX-License-Identifier: GPL-2.0
# description: text, JSON, flamegraph.pl and the SVG agree on the totals of one recording
# programs: xmllint jq

. "$ROOT/tests/host/lib-recordings.sh"
report() { kretstack report "$V1" "$@"; }
sum() { awk '{ sum += $NF } END { print sum }'; }

# agree [FILTER...]
agree() {
	local calls ns weight expected

	report -f json "$@" | jq 'select(.type == "return")' >calls
	calls=$(jq -s length calls) ns=$(jq .duration_ns calls | sum)
	assert_ge "$calls" 2
	assert_eq "$(report "$@" | grep -c ' us)$')" "$calls" "calls in text"
	assert_eq "$(report --view count "$@" | sed -nE 's/.*%  .*: ([0-9]+) calls?$/\1/p' | sum)" \
		"$calls" "totals in text"
	report --view count -f json "$@" >totals
	assert_jq "(map(.count) | add) == $calls and (map(.total_ns) | add) == $ns and
		(map(.histogram[]?.count) | add) == $calls and (map(.recorded) | add) == $calls" totals

	for weight in calls time; do
		[[ $weight == calls ]] && expected=$calls || expected=$ns
		assert_contains "$(report -f folded --weight $weight "$@" | flamegraph - | tr -d ,)" \
			"all ($expected samples 100%)" "flamegraph.pl's $weight"
		report -f svg --weight $weight "$@" >graph.svg
		assert_eq "$(xpath "sum(//g[@data-row=1]/@data-weight) = $expected" graph.svg)" true
		assert_contains "$(xpath 'string(//g[@data-row=0]/title)' graph.svg)" "$calls calls"
	done
}

agree
agree --errno ENOENT
agree --comm cat --min-time 1us

report -f svg --errno EDOM >graph.svg
assert_eq "$(xpath 'string(//text[@id="heading"])' graph.svg)" 'No calls were recorded'
