# SPDX-License-Identifier: GPL-2.0
# description: a function that cannot be probed is refused with its reason

load
refused ENOENT 'add no_such_function' 'no .*function'
refused EPERM 'add ks_capture_any' own
refused EPERM 'add kretstack:*' own
refused EPERM 'add do_idle' idle
refused EPERM 'add in_lock_functions' spinlock
refused EOPNOTSUPP 'add jiffies_64' 'not a function'
refused ENOENT 'add vfs_read@ffffffff00000000' 'address|ffffffff00000000'
if is_x86; then
	refused EPERM 'add _raw_spin_lock' lock
	refused EOPNOTSUPP 'add strlen' ftrace
	refused EOPNOTSUPP 'add vfs_read.cold' fragment
	refused EOPNOTSUPP 'add __pfx_vfs_read' padding
fi
assert_kprobes 0
assert_lines 1 . "$KS/stats"
