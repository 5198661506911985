#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: dkms-check.sh KDIR
# Fails, and says why, if Kbuild refuses that kernel. It compiles nothing.

source=$(cd "$(dirname "$0")/.." && pwd -P)
refusal=$(LC_ALL=C MAKEFLAGS='' make -C "$1" M="$source" -n kmod/main.s 2>&1 |
	sed -n 's/.*\*\*\* \(kretstack needs .*\)\.  Stop\./\1/p')
[ -n "$refusal" ] || exit 0
echo "$refusal, which $1 is not" >&2
exit 1
