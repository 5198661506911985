# SPDX-License-Identifier: GPL-2.0
# description: why finds the parser that refuses a mount option, and not the clean-up after it

load
assert_not kretstack why "${SYS}_mount" -i 'path_mount,*fs_context*,*fs_parse*,fs_param_*,shmem_parse*' \
	-f json -- mount -t tmpfs -o huge=bogus none "$TMP" >out
assert_match "$(paths out)" \
	"^1 fs_param_is_enum=EINVAL __fs_parse=EINVAL shmem_parse_one=EINVAL vfs_parse_fs_param=EINVAL .*path_mount=EINVAL ${SYS}_mount=EINVAL\$"
