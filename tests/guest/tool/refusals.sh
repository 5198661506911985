# SPDX-License-Identifier: GPL-2.0
# description: a name that cannot be probed gets its reason, a typo near matches, and nothing is lost

load
load_fixture ksodd
echo precious >kept
tool 1 trace vfs_read do_flip_open -o kept
said 'no function do_flip_open in this kernel; did you mean do_filp_open'
assert_eq "$(<kept)" precious
tool 1 trace ksodd_untraced
said 'ksodd_untraced has no ftrace site'
tool 1 trace vfs_read.cold
said 'a fragment that no call enters'
tool 1 trace do_idle
said 'do_idle is unsafe to probe: '
echo 64 >/sys/module/kretstack/parameters/memory_mb
tool 1 trace vfs_read vfs_write --maxactive 65536
said 'cannot probe vfs_read and the rest: '
said memory_mb
assert no_probes
