# SPDX-License-Identifier: GPL-2.0
# description: the released packages are upgraded while their module is loaded and tracing
# needs: slow own-boot release packages
# kernels: 6.1
# programs: dkms dpkg
# timeout: 1800

old=$(modinfo -F version "$RELEASED_MODULE")
new=$(modinfo -F version "$MODULE")
assert_ne "$new" "$old" "today's version"

blank_machine
add_kernel "$KERNEL"
prebuilt "$old" "$RELEASED_MODULE"
prebuilt "$new" "$MODULE"
dpkg -i "$RELEASED_PACKAGES"/kretstack{-dkms,}_*.deb
echo 'options kretstack probes=do_filp_open errors=ENOENT comm=opens' >/etc/modprobe.d/options.conf
modprobe kretstack
opens 2

dpkg -i "$ROOT"/build/kretstack{-dkms,}_*.deb
assert_configured kretstack kretstack-dkms
assert_eq "$(dkms status)" "kretstack/$new, $(uname -r), x86_64: installed"
assert test ! -e "/usr/src/kretstack-$old"

# The old module has not stopped, and the new programs can read it.
assert_eq "$(</sys/module/kretstack/version)" "$old"
opens 3
assert_eq "$(/usr/bin/kretcat -n | grep -c 'do_filp_open = -2 ENOENT')" 5

# The new tool cannot arm probes in it, and its advice is all that is left to do.
assert_status 1 /usr/bin/kretstack trace vfs_read -d 1ms 2>err
assert_grep "version $old, cannot arm sets of functions.*'rmmod kretstack'" err
unload
assert_traces /usr/bin/kretstack
assert_eq "$(</sys/module/kretstack/version)" "$new"
assert_stats do_filp_open state=armed
unload

dpkg --purge kretstack kretstack-dkms
assert_nothing_left /usr
