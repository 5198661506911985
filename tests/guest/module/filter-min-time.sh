# SPDX-License-Identifier: GPL-2.0
# description: min_us= keeps the slow calls, and their duration is true

start probes=ksfix_sleep min_us=50000
before=${EPOCHREALTIME/./}
fix sleep us=60000 value=1
elapsed=$((${EPOCHREALTIME/./} - before))
assert_results 'ksfix_sleep = 1'
assert_match "${heads[0]}" '\(([0-9]+)\.[0-9]{3} us\)$'
assert_ge "${BASH_REMATCH[1]}" 60000
assert_le "${BASH_REMATCH[1]}" "$elapsed"

control 'add ksfix_leaf min_us=100000000'
fix leaf count=10
assert_stats ksfix_leaf calls=10 filtered=10
