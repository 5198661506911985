# SPDX-License-Identifier: GPL-2.0
# description: why finds where the init of one of Debian's modules failed
# kernels: 6.1 6.12 6.12-rt arm64

load
assert_not kretstack why do_init_module -i 'nbd:*' -f json -- modprobe nbd max_part=-1 >out
assert_eq "$(paths out)" '1 nbd_init=EINVAL do_init_module=EINVAL'
