#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: dkms-check.sh KDIR
# DKMS keeps a build's messages in a log, so show Kbuild's refusal of a kernel beforehand.

LC_ALL=C make -C "$1" M="$PWD" -n kmod/main.s 2>&1 |
	sed -n 's/.*\*\*\* \(kretstack needs .*\)\.  Stop\./\1/p' >&2
