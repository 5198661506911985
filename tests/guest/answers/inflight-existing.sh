# SPDX-License-Identifier: GPL-2.0
# description: inflight --existing adds the calls from before arming, once each, while they last

blocked() { (($(</sys/kernel/debug/ksfix/blocked) == $1)); }
block() {
	(echo block >/sys/kernel/debug/ksfix/run) &
	wait_until blocked "$1"
}

load
load_fixture ksfix
block 1
early=$!
block 2
killed=$!
start inflight ksfix_block --existing -f json
kill -KILL "$killed"
wait_until blocked 1
block 2
late=$!
finish
echo release >/sys/kernel/debug/ksfix/run

# shellcheck disable=SC2016
assert_jq 'map(select(.type == "inflight")) |
	map([.tid, .existing, has("age_ns")]) == [[$early, true, false], [$late, null, true]] and
	all(.function == "ksfix_block" and any(.stack[]; .function == "ksfix_run_block" and
		.module == "ksfix"))' out --argjson early "$early" --argjson late "$late"
assert_grep '^kretstack: 2 calls in flight$' err
