# SPDX-License-Identifier: GPL-2.0
# description: the fast walk agrees with the kernel's on a million calls
# needs: slow
# arch: x86_64
# timeout: 3600

verify_unwinder 600 1000000
