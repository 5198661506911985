# SPDX-License-Identifier: GPL-2.0
# description: Debian's debug package gives the functions of a file, and decides on namesakes
# needs: slow
# kernels: 6.12
# timeout: 900

debug=$CACHE/kernels/6.12/dbg/usr/lib/debug
[[ -e $debug/boot/vmlinux-$(uname -r) ]] || fail "run 'tests/vm/setup dbg' first"
mkdir -p /usr/lib/debug
mount --bind "$debug" /usr/lib/debug
trap 'umount /usr/lib/debug' EXIT

load
modprobe brd rd_nr=1
tool 0 list :fs/namei.c :drivers/block/brd.c :mm/ksm.c
assert_grep '^do_filp_open ' out
assert_grep '^brd:brd_submit_bio ' out
assert_no_grep '^(vfs_read|may_create) ' out
# Several files have a function of this name.
assert_eq "$(grep -c '^pages_to_scan_show' out)" 1
assert_grep '^pages_to_scan_show@' out

# BTF's order misses the first of these, and wrongly suspects the second.
tool 0 trace bsg_timeout queue_attr_store --lines -- true
said 'no prototype for bsg_timeout'
never_said 'no prototype for queue_attr_store'
