# SPDX-License-Identifier: GPL-2.0
# description: when releases are lost, the true count is within the bound that leaks gives

load
load_fixture ksleak
parameters=/sys/module/ksleak/parameters
start leaks ksleak_get --free ksleak_put,arg=2 --buffer 8K -f json
kill -STOP "$tool"
echo 40 >$parameters/take
for _ in {1..20}; do
	echo 20 >$parameters/take
	echo 20 >$parameters/give
done
echo 39 >$parameters/give
kill -CONT "$tool"
finish
assert_jq '.[] | select(.type == "leak_total") |
	.count > 1 and .missed_releases > 0 and .count - .max_false <= 1' out
