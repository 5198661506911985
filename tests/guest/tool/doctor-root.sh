# SPDX-License-Identifier: GPL-2.0
# description: a user, the root of a user namespace and a root without privileges are told so

load
cp "$TOOL" kretstack
refused() {
	assert_status 1 "${@:2}" ./kretstack trace vfs_read 2>err
	said "$1"
	assert_status 1 "${@:2}" ./kretstack doctor >out
	assert_grep "^FAIL +root +.*$1" out
}
refused 'run it with sudo' setpriv --reuid 1000
refused 'user namespace' unshare --map-root-user
refused CAP_SYS_ADMIN setpriv --bounding-set -sys_admin
