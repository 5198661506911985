# SPDX-License-Identifier: GPL-2.0
# description: bad parameters fail the load, say why in the log and leave no probe

# fails REGEX PARAMETER...
fails() {
	assert_not load "${@:2}" 2>/dev/null
	assert_match "$(dmesg | tail -n 3)" "kretstack: .*$1" "the kernel's log"
	assert_kprobes 0
	assert test ! -e "$KS" -a ! -e /dev/kretstack
}

fails no_such_function probes=vfs_read,no_such_function
fails do_idle probes=vfs_read,do_idle
fails maxactive probes=vfs_read maxactive=0
fails EWHAT errors=EWHAT
fails memory_mb probes=vfs_read maxactive=65536 memory_mb=16
