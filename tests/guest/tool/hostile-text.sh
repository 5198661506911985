# SPDX-License-Identifier: GPL-2.0
# description: task names and strings never break a line, a terminal or the JSON

load
load_fixture ksfix
hostile() {
	start trace ksfix_string --args "$@"
	(
		printf 'a\nb\e[2J\xff"' >/proc/self/comm
		printf '\e]0;x\a\\\xc3\xa9\xc3' >"$FIX/string"
		printf '%0300d' 0 >"$FIX/string"
	)
	stop
}
hostile
assert_contains "$(<out)" '\x1b[2J\xff\"-'
assert_contains "$(<out)" 'kernel="\x1b]0;x\x07\\é\xc3", user='
assert_grep 'kernel="0{255}"\.\.\., ' out
assert_eq "$(grep -vc '^ => ' out)" 2
hostile -f json
assert iconv -f UTF-8 -t UTF-8 -o /dev/null out
assert_jq '(.[0].comm | endswith("\u001b[2J\ufffd\"")) and .[1].args[1].truncated and
	.[0].args[0] == {name: "kernel", value: "\u001b]0;x\u0007\\é\ufffd", hex: "1b5d303b78075cc3a9c3"}' out
