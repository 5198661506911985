# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=tests/guest/answers/lib.sh
. "$ROOT/tests/guest/answers/lib.sh"

# assert_commands_work TOOL: each of the release's commands gives its known answer.
assert_commands_work() {
	local leak=/sys/module/ksleak/parameters fix=/sys/kernel/debug/ksfix/run

	load_fixture ksfix
	load_fixture kswhy
	load_fixture ksleak

	"$1" trace "${SYS}_openat" --args --errors -- opens 2 /no/such/path >out 2>err
	assert_eq "$(grep -c 'filename="/no/such/path".* = -2 ENOENT' out)" 2
	assert_grep '2 calls: 2 recorded, 0 filtered, 0 unreturned, 0 lost' err

	"$1" count ksfix_leaf -f folded -- sh -c "echo chain value=-5 count=7 >$fix" >out
	assert_match "$(<out)" ';ksfix_middle[^;]*;ksfix_inner[^;]*;ksfix_leaf[^;]*;EIO 7$'

	"$1" record ksfix_leaf -o calls.ks -- sh -c "echo series value=-2 count=3 >$fix"
	"$1" report calls.ks -f json >out
	assert_jq 'map(select(.type == "return").value) == [-2, -1, 0]' out

	"$1" why kswhy_entry -i 'kswhy_*' -f json -- "${SCENARIOS[@]}" plain >out
	assert_eq "$(paths out)" '1 kswhy_step=EIO kswhy_plain=EIO kswhy_entry=EIO'

	"$1" leaks ksleak_get --free ksleak_put,arg=2 -- sh -c "echo 5 >$leak/take; echo 3 >$leak/give" >out
	assert_grep '^ksleak_get: 2 of 5 outstanding' out

	"$1" inflight ksfix_block -- sh -c "echo block >$fix &
		until grep -q 1 ${fix%run}blocked; do :; done" >out
	echo release >"$fix"
	assert_grep 'ksfix_block in flight' out

	"$1" list ksfix_leaf >out
	assert_grep '^ksfix_leaf +# long int ksfix_leaf' out

	control 'add ksfix_leaf'
	echo leaf value=-13 >"$fix"
	"$1" read -n 1 >out
	assert_grep 'ksfix_leaf = -13 EACCES' out
}
