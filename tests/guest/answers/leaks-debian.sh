# SPDX-License-Identifier: GPL-2.0
# description: one of Debian's modules, which frees all, has no leaks
# needs: debian-modules

load
kretstack leaks --module brd -- sh -c 'modprobe brd rd_nr=2 && rmmod brd' >out
assert_grep '^total: 0 of [1-9]' out
