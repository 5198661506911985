# SPDX-License-Identifier: GPL-2.0
# description: insmod and cat show a failing open over its entry stack

load probes=do_filp_open,vfs_read errors=ENOENT comm=cat
cat /no/such/file 2>/dev/null &
pid=$!
assert_not wait "$pid"
control stop

read_records
assert_match "${heads[-1]}" \
	"^cat-$pid \[000\] [0-9]+\.[0-9]{6}: do_filp_open = -2 ENOENT \([0-9]+\.[0-9]{3} us\)$"
assert_whole "${stacks[-1]}" 'do_filp_open do_sys_openat2 __(x64|arm64)_sys_openat'
assert_grep '^ => do_filp_open$' "$KS/trace"
assert_grep '^ => do_sys_openat2\+0x[0-9a-f]+/0x[0-9a-f]+$' "$KS/trace"
assert_stats do_filp_open state=armed maxactive=1024 "recorded=${#heads[@]}" nmissed=0
assert_stats vfs_read state=armed recorded=0
assert_adds_up
