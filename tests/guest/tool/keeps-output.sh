# SPDX-License-Identifier: GPL-2.0
# description: a run that cannot start leaves the file of -o as it was

load
printf '#!/no/such/interpreter\n' >script
chmod +x script
echo precious >kept
tool 127 trace vfs_read -o kept -- /no/such
assert_eq "$(<kept)" precious
tool 127 count vfs_read -o kept -- ./script
tool 127 record vfs_read -o kept -- ./script
tool 1 why vfs_read -o kept --cgroup /no/such
assert_eq "$(<kept)" precious
tool 127 trace vfs_read -o new -- /no/such
assert_not test -e new
tool 0 trace do_mkdirat -o kept -- true
assert_eq "$(<kept)" ''
