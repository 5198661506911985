# SPDX-License-Identifier: GPL-2.0
# description: the fast walk agrees with the kernel's
# arch: x86_64

verify_unwinder 20 3000
