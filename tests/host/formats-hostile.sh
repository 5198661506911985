# SPDX-License-Identifier: GPL-2.0
# description: names from the traced system stay text in every format
# programs: python3 xmllint jq

. "$ROOT/tests/host/lib-recordings.sh"
synthesize "$HOSTILE" "$HOSTILE" "$HOSTILE" >bad.ks

kretstack report bad.ks -f folded -o folded
assert_match "$(<folded)" '^[^;]+;[^;]+;ENOENT 3$'
assert_eq "$(wc -l <folded)" 1
flamegraph folded >theirs.svg
assert_eq "$(grep -o ' (3 samples' theirs.svg | wc -l)" \
	"$(echo 'a;b;c 3' | flamegraph | grep -o ' (3 samples' | wc -l)" "flamegraph.pl's frames"

kretstack report bad.ks -f svg >graph.svg
assert xmllint --noout graph.svg
assert_eq "$(xpath 'count(//script)' graph.svg)" 1
assert_eq "$(xpath 'count(//g[@data-row])' graph.svg)" 4
assert_contains "$(xpath 'string(//g[@data-row=2]/title)' graph.svg)" '<script>alert(1)</script>'

kretstack report bad.ks bad.ks -f json >calls
assert_jq 'length == 6 and all(.host, .function | startswith("a;b 7\nc 9"))' calls
kretstack report bad.ks --view count -f json >totals
assert_jq 'length == 1 and (.[0].stack | length == 2)' totals

kretstack report bad.ks bad.ks >text
assert_eq "$(wc -l <text)" 18
synthesize ' => frame' function caller >frame.ks
assert_eq "$(kretstack report frame.ks frame.ks | grep -c '^ => ')" 12
kretstack report bad.ks --view count >>text
assert_no_grep $'[\e\r]' <(cat text folded graph.svg)
assert iconv -f utf-8 -t utf-8 -o /dev/null text folded graph.svg
