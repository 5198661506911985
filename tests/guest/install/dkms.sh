# SPDX-License-Identifier: GPL-2.0
# description: `make install` from a clone outlives the clone, and `make uninstall` undoes it
# needs: slow own-boot
# kernels: 6.1
# programs: dkms git
# timeout: 5400

git config --global safe.directory '*'
blank_machine
git clone -q "$ROOT" clone

assert_not make -C clone install-module 2>refusal
assert_grep "Install the headers of $(uname -r)" refusal

add_kernel "$KERNEL"
make -C clone install CFLAGS=-O0
rm -rf clone
assert_match "$(dkms status)" "^kretstack/.*$(uname -r).*: installed$"
assert_eq "$(modinfo -F signer kretstack)" "DKMS module signing key"
assert test -e /usr/local/share/man/man8/kretstack.8
assert test -x /usr/local/bin/kretcat

assert_traces /usr/local/bin/kretstack
unload

echo 'options kretstack probes=do_filp_open,vfs_read errors=all' >/etc/modprobe.d/options.conf
modprobe kretstack
assert_stats vfs_read state=armed
unload

git clone -q "$ROOT" another
make -C another uninstall
assert_nothing_left /usr/local
