# SPDX-License-Identifier: GPL-2.0
# description: a CPU that comes online is charged its buffer, or past the cap gets a small one
# needs: smp
# programs: taskset
# shellcheck source=tests/guest/module/lib-memory.sh
. "$ROOT/tests/guest/module/lib-memory.sh"

online=/sys/devices/system/cpu/cpu1/online
is_charged() { (($(stat_of channel memory_kb) > charged_before)); }

# come_online MB: load with that cap on one CPU, then add the other and record on it.
come_online() {
	echo 0 >$online
	load probes=ksfix_leaf buffer_kb=65536 memory_mb="$1"
	mark_memory
	echo 1 >$online
	WAIT=10 wait_until is_charged
	echo 'leaf count=1000' | taskset -c 1 tee "$FIX/run" >/dev/null
}

load_fixture ksfix
come_online 256
assert_charged 'a CPU' 50000
assert_stats channel overwritten=0
unload

come_online 100
assert_le $((unclaimed_before - $(unclaimed_kb))) 8000 'the KiB taken past the cap'
assert_contains "$(dmesg)" 'CPU 1 gets the smallest buffer'
assert_eq $(($(grep -c 'ksfix_leaf =' "$KS/trace") + $(stat_of channel overwritten))) 1000
