# SPDX-License-Identifier: GPL-2.0
# description: inflight lists stuck calls oldest first, without those that were killed or came before it

blocked() { (($(</sys/kernel/debug/ksfix/blocked) == $1)); }
block() {
	(echo block value="$1" >/sys/kernel/debug/ksfix/run) &
	wait_until blocked "$2"
}

load
load_fixture ksfix
block 0 1
start inflight ksfix_block --args -f json
block 1 2
first=$!
block 2 3
kill -KILL $!
wait_until blocked 2
block 3 3
last=$!
finish
echo release >/sys/kernel/debug/ksfix/run

# shellcheck disable=SC2016
assert_jq 'map(select(.type == "inflight")) | map(.tid) == [$first, $last] and
	map(.args[0].value) == [1, 3] and .[0].age_ns > .[1].age_ns and
	all(.comm == "bash" and [.stack[:2][].function] == ["ksfix_block", "ksfix_run_block"])' \
	out --argjson first "$first" --argjson last "$last"
assert_grep '^kretstack: 2 calls in flight$' err
assert_no_grep 'began before tracing' err
