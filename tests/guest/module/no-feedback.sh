# SPDX-License-Identifier: GPL-2.0
# description: a reader of vfs_read and vfs_write does not feed on itself

load
(
	printf reader >/proc/self/comm
	exec cat "$KS/trace_pipe" >piped
) &
wait_until grep -q cat "/proc/$!/comm"
wait_until is_asleep $!
control "set pid=$$,$!" vfs_read vfs_write
echo >/dev/null
wait_until grep -q 'vfs_write = 1 ' piped
control stop
assert_no_grep '^cat-' piped
assert_ge "$(stat_of vfs_write filtered)" 1

ksclient 'add do_filp_open comm=ksclient' start @open stop 'dump stats' >out
assert_grep '^stats .* recorded=0 filtered=[1-9]' out
ksclient 'add do_filp_open comm=ksclient self=1' start @open >out
assert_lines 1 '^call .* value=-2 ' out
