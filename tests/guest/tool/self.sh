# SPDX-License-Identifier: GPL-2.0
# description: a reader of vfs_read and vfs_write does not feed on itself

load
start trace vfs_read vfs_write
echo something >file
wait_until test -s out
stop
assert_grep "^bash-$$ .* vfs_write = 10 " out
assert_no_grep "^kretstack-" out
