# SPDX-License-Identifier: GPL-2.0
# description: the defaults take about a tenth of the available memory, or the tool refuses

load
# with_available KB ARGUMENT...: become the tool, which sees only that much in /proc/meminfo.
with_available() {
	echo "MemAvailable: $1 kB" >meminfo
	exec unshare -m sh -c 'mount --bind meminfo /proc/meminfo && exec kretstack "$@"' sh "${@:2}"
}
charged() { sed -nE 's/.* memory_kb=([0-9]+).*/\1/p' "$KS/stats"; }

idle=$(charged)
: >err
with_available 100000 trace 'vfs_[rw]*' --comm nobody -f json >out 2>err &
reader=$!
wait_until is_tracing "$reader" err
assert_le "$(($(charged) - idle))" 12000
stop

(with_available 500 trace vfs_read -d 1ms) 2>err && fail "it started"
said 'only 500 KiB of memory are available'
