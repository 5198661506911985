# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Compares what the module says that it holds with what the kernel has lost.

# unclaimed_kb: what is free, on the CPUs' own lists too, or holds files and processes.
# Both kinds of free page come from zoneinfo. Megabytes move to a CPU's list at once, and between
# the reads of two files they would be counted twice.
unclaimed_kb() {
	awk '/^(Cached|AnonPages|SReclaimable):/ { kb += $2 }
		/^ *(pages free|count:) / { kb += 4 * $NF }
		END { print kb }' /proc/meminfo /proc/zoneinfo
}

mark_memory() {
	charged_before=$(stat_of channel memory_kb)
	unclaimed_before=$(unclaimed_kb)
}

# assert_charged WHAT KB: since mark_memory it took at least KB, and was charged that within 20%.
assert_charged() {
	local real charged

	real=$((unclaimed_before - $(unclaimed_kb)))
	charged=$(($(stat_of channel memory_kb) - charged_before))
	figure "$1: charged $charged KiB, took $real KiB"
	assert_ge "$real" "$2" "the KiB that $1 took"
	assert_ge "$charged" $((real * 80 / 100)) "the charge for $1"
	assert_le "$charged" $((real * 120 / 100)) "the charge for $1"
}
