# SPDX-License-Identifier: GPL-2.0
# description: '*' counts a command's calls, with stats only for what ran, and warns without a filter
# needs: icount
# timeout: 240

spared=()
[[ $KERNEL != debug ]] || spared=("${UNWINDER[@]/#/-x}")

load
tool 0 count '*' "${spared[@]}" -f json -- opens 7 /no/such/path
never_said slower
assert_match "$(<err)" 'tracing [0-9]{5} functions'
assert_le "$(wc -l <err)" 6
# shellcheck disable=SC2016
assert_jq 'map(select(.type == "stats")) as $stats |
	($stats | length > 100 and length < 5000 and all(.calls > 0)) and
	($stats | map(select(.function // "" | test("^__(x64|arm64)_sys_openat$")).recorded) == [7]) and
	(map(select(.type == "count" and .function == "do_filp_open" and .outcome == "ENOENT").count) |
	 add == 7)' out

tool 0 count '*tcp*' '*ip*' '*acpi*' -d 1ms
said "can make the whole host's kernel code"
