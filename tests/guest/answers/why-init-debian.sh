# SPDX-License-Identifier: GPL-2.0
# description: why finds where the init of one of Debian's modules failed
# needs: debian-modules

load
assert_not kretstack why do_init_module -i 'nbd:*' -f json -- modprobe nbd max_part=-1 >out
assert_eq "$(paths out)" '1 nbd_init=EINVAL do_init_module=EINVAL'
