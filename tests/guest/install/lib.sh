# SPDX-License-Identifier: GPL-2.0
# Makes a guest look like a machine on which to install.

# Take away the host's kernels and DKMS modules, and lock files that only its root can read.
blank_machine() {
	local directory

	for directory in /boot /lib/modules /var/lib/dkms /etc/modprobe.d; do
		mkdir -p "$directory"
		mount -t tmpfs tmpfs "$directory"
	done
	rm -f /var/lib/dpkg/{lock,lock-frontend,triggers/Lock} /var/lib/man-db/auto-update
	rm -f /etc/dpkg/dpkg.cfg.d/*
}

# add_kernel NAME: install that kernel's headers. Its modules would keep depmod busy for minutes.
add_kernel() {
	local kernel=$CACHE/kernels/$1 release

	release=$(<"$kernel/release")
	mkdir "/lib/modules/$release"
	cp -P "$kernel/lib/modules/$release"/{build,modules.builtin*,modules.order} \
		"/lib/modules/$release"
	cp "$kernel/config" "/boot/config-$release"
}

# prebuilt VERSION FILE: have DKMS copy that module in place of compiling, which takes minutes here.
prebuilt() { echo "MAKE[0]='cp $2 .'" >"/etc/dkms/kretstack-$1.conf"; }

# assert_configured PACKAGE...
assert_configured() {
	local package

	for package; do
		assert_eq "$(dpkg-query -W -f '${Status}' "$package")" 'install ok installed' "$package"
	done
}

assert_traces() {
	assert_status 1 "$1" trace do_filp_open --errors -o calls -- cat /no/such/file
	assert_grep 'do_filp_open = -2 ENOENT' calls
	assert_grep '=> do_sys_openat2' calls
}

# assert_nothing_left PREFIX
assert_nothing_left() {
	assert_eq "$(find /lib/modules /var/lib/dkms /etc/modprobe.d /usr/src "$1"/{bin,share/doc} \
		"$1"/share/{man,bash-completion} -maxdepth 5 \( -name '*kretstack*' -o -name 'kretcat*' \) \
		2>/dev/null)" "" "what is left"
	assert_not modinfo kretstack
}
