# SPDX-License-Identifier: GPL-2.0
# description: DKMS skips a kernel that lacks a feature and says why, and `make install` refuses it
# needs: slow own-boot packages
# kernels: 6.1
# programs: dkms dpkg
# timeout: 1800

blank_machine
add_kernel "$KERNEL"
sed -i /^CONFIG_KRETPROBES=/d "$CACHE/kernels/$KERNEL/build/include/config/auto.conf"
reason="^kretstack needs a kernel with CONFIG_KRETPROBES, which /lib/modules/$(uname -r)/build is not"

assert_not make -C "$ROOT" install-module &>output
assert_grep "$reason" output
assert_nothing_left /usr/local

dpkg -i "$ROOT"/build/kretstack-dkms_*.deb &>output || fail "$(<output)"
assert_grep "$reason" output
assert_configured kretstack-dkms

# skips_this_kernel: this is the hook that a headers package runs.
skips_this_kernel() {
	/etc/kernel/header_postinst.d/dkms "$(uname -r)" &>output || fail "$(<output)"
	assert_grep "$reason" output
	assert_not modinfo kretstack
}
skips_this_kernel

# A kernel that has the features still gets the module, and that changes nothing for this one.
other=$(<"$CACHE/kernels/6.12/release")
add_kernel 6.12
prebuilt "$(modinfo -F version "$MODULE")" "$MODULE"
/etc/kernel/header_postinst.d/dkms "$other"
assert_match "$(dkms status)" "^kretstack/[^,]*, ${other//+/[+]}, x86_64: installed$"
skips_this_kernel
