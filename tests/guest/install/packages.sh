# SPDX-License-Identifier: GPL-2.0
# description: the packages of `make deb` install, trace, follow a new kernel and purge cleanly
# needs: slow own-boot packages
# kernels: 6.1
# programs: dkms dpkg
# timeout: 7200

blank_machine
add_kernel "$KERNEL"
dpkg -i "$ROOT"/build/kretstack{-dkms,}_*.deb
assert_traces /usr/bin/kretstack
assert /usr/bin/kretcat -n
unload

# This is the hook that a headers package runs.
other=$(<"$CACHE/kernels/6.12/release")
add_kernel 6.12
/etc/kernel/header_postinst.d/dkms "$other"
assert_match "$(modinfo -k "$other" -F vermagic kretstack)" "^${other//+/[+]} "

dpkg --purge kretstack kretstack-dkms
assert_nothing_left /usr
