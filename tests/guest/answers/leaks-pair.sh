# SPDX-License-Identifier: GPL-2.0
# description: leaks pairs any two functions, and sees releases outside the task filter

load
load_fixture ksleak
parameters=/sys/module/ksleak/parameters
start leaks ksleak_get --free ksleak_put,arg=2 --pid $BASHPID -f json
echo 10 >$parameters/take
(echo 7 >$parameters/give)
(echo 5 >$parameters/take)
finish
assert_jq '
	(map(select(.type == "leak")) | length == 1 and (.[0] | .count == 3 and .allocations == 10 and
		(.pointers | unique | length) == 3 and .oldest_ns > .newest_ns and .newest_ns > 0 and
		[.stack[:2][].function] == ["ksleak_get", "ksleak_take"])) and
	(.[] | select(.type == "leak_total") | .count == 3 and .max_false == 0)' out

kretstack leaks ksleak_get --free ksleak_put --free ksleak_snatch,arg=2 -- \
	sh -c "echo 2 >$parameters/take; echo 2 >$parameters/give" >out 2>err
assert_grep '^ksleak_get: 2 of 2 outstanding, [0-9.]+ .?s to [0-9.]+ .?s old$' out
assert_grep 'no release matched an allocation' err
assert_grep 'argument 2 of ksleak_snatch does not exist' err
