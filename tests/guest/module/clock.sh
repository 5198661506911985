# SPDX-License-Identifier: GPL-2.0
# description: a call's times enclose what the kernel's own clock read during it, also when slewed
# needs: icount own-boot

# ktime_get() returns the clock. Each sleep calls it, at intervals shorter and longer than the
# time for which a handler carries the clock on by itself.
assert_times_hold() {
	# shellcheck disable=SC2016
	kretstack trace ktime_get --ret s64 -f json -o out -- bash -c '
		exec 3<> <(:)
		for ((us = 1; us < 400; us++)); do
			printf -v wait 0.%06d "$us"
			read -r -t "$wait" -u 3 || true
		done'
	assert_jq 'map(select(.type == "return")) | length > 200 and
		all(.time_ns - .duration_ns <= .value and .value <= .time_ns)' out
}

load
assert_times_hold
# A tick is 10000 us, so the clock now runs 8% fast.
/run/busybox adjtimex -q -t 10800
nap 1
assert_times_hold
