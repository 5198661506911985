# SPDX-License-Identifier: GPL-2.0
# description: a module that overflows the buffer is unsure, and the summary counts the same losses
# needs: slow

load
start leaks --module ksleak --fail-on-leak --buffer 8K -f json
# On a kernel whose allocations are slow, a reader would keep up.
kill -STOP "$tool"
load_fixture ksleak churn=20000
kill -CONT "$tool"
rmmod ksleak
assert_status 4 wait "$tool"
lost=$(sed -nE 's/.* ([0-9]+) lost$/\1/p' err)
# shellcheck disable=SC2016
assert_jq '.[] | select(.type == "leak_total") | .verdict == "unsure" and .count == .max_false and
	.missed_releases > 0 and .missed_releases + .missed_allocations >= $lost and
	.missed_releases < $lost' out --argjson lost "$lost"
