# SPDX-License-Identifier: GPL-2.0
# description: fail finds nothing in a driver that handles every error, in its workers and threads too, and lists what was not reached
# timeout: 300

load
try 0 none -f json

# Counted in the source: 4 in the init, 7 in a write, and 1 that only a fault reveals.
assert_jq 'map(select(.direct)) | length == 12 and all(.reached and .findings == [])' out
assert_jq 'map(select(.direct == false and any(.stack[]; .function == "misc_register"))) | length == 2' out
assert_jq 'map(select(.direct and .status == 0) | .stack[1].function) == ["ksfault_fall_back"]' out
assert_jq '[.[] | select(.type == "trial") | .stack[1].function] | contains(["ksfault_work_fn", "ksfault_thread_fn"])' out
assert_jq 'map(select(.type == "trial" and .faults == 2) | .function) | length == 1 and (.[0] | startswith("vmalloc"))' out
assert_jq "any(.type == \"unreached\" and .stack[1].line == $(line_of read)) and
	all(.type != \"unreached\" or .stack[1].function != \"ksfault_fall_back\")" out
assert_jq 'any(.type == "fail_total" and .verdict == "clean" and .handled >= 13)' out
assert_not test -d /sys/module/ksfault
