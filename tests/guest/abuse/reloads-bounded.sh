# SPDX-License-Identifier: GPL-2.0
# description: memory for names stays bounded over thousands of reloads of a module
# needs: slow
# kernels: 6.12
# timeout: 3600

reload() {
	local i

	for ((i = 0; i < $1; i++)); do
		/run/busybox insmod "$FIXTURES/ksfail.ko" 2>/dev/null || true
	done
}

unreclaimable_kb() {
	awk '/^(SUnreclaim|VmallocUsed):/ { sum += $2 } END { print sum }' /proc/meminfo
}

load probes=filp_open buffer_kb=64 stacks=64
reload 100
before=$(unreclaimable_kb)
reload 2000
grown=$(($(unreclaimable_kb) - before))
assert_le "$grown" 2048 "the growth in kB"
assert_ge "$(stat_of filp_open recorded)" 2100
read_records
assert_whole "${stacks[-1]}" 'filp_open ksfail_open ksfail_find ksfail_setup ksfail_init'
figure "kernel memory grew by $grown kB over 2000 reloads"
