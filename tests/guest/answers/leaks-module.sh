# SPDX-License-Identifier: GPL-2.0
# description: leaks --module reports exactly what an init leaked, and ends at the unload

load
start leaks --module ksleak -f json
load_fixture ksleak leak=1
rmmod ksleak
load_fixture ksnext
wait "$tool"
assert_jq '
	(map(select(.type == "leak")) |
	map([.count, .bytes, first(.stack[] | select(.module == "ksleak")).function]) ==
		([5242880, 40000, 20000, 500] | map([1, ., "ksleak_lose"])) +
		[[3, 300, "ksleak_lose_small"]] + ([300, 200, 60, 12, 5] | map([1, ., "ksleak_lose"])) and
	all(any(.stack[]; .function == "ksleak_init"))) and
	(.[] | select(.type == "leak_total") | .count == 12 and .bytes == 5304257 and
		.loaded == false and .max_false == 0 and .verdict == "leak")' out
