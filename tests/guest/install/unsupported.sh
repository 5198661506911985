# SPDX-License-Identifier: GPL-2.0
# description: DKMS says what a kernel lacks, and the failed `make install` leaves nothing behind
# needs: slow own-boot
# kernels: 6.12
# programs: dkms
# timeout: 900

blank_machine
add_kernel "$KERNEL"
sed -i /^CONFIG_KRETPROBES=/d "$CACHE/kernels/$KERNEL/build/include/config/auto.conf"

assert_not make -C "$ROOT" install-module &>output
# It must come from DKMS itself, before the log that make shows after a failure.
assert_grep '^kretstack needs a kernel with CONFIG_KRETPROBES' output
assert_nothing_left /usr/local
