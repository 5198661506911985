# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The root of arm64 guests, which is also what the tool is cross-built against.

ARM64_ROOT=$CACHE/arm64-root-$(group arm64-root | sha256sum | cut -c1-12)
ARM64_PKG_CONFIG="PKG_CONFIG_SYSROOT_DIR=$ARM64_ROOT"
ARM64_PKG_CONFIG+=" PKG_CONFIG_LIBDIR=$ARM64_ROOT/usr/lib/aarch64-linux-gnu/pkgconfig pkg-config"
ARM64_MAKE_ARGS=("CC=aarch64-linux-gnu-gcc-12 --sysroot=$ARM64_ROOT" "PKG_CONFIG=$ARM64_PKG_CONFIG")

# Links to absolute paths would lead the cross linker out of the root.
make_links_relative() {
	local link

	while IFS= read -rd '' link; do
		ln -sfnr "$1$(readlink "$link")" "$link"
	done < <(find "$1/usr/lib" -lname '/*' -print0)
}

make_arm64_root() {
	local dir=$1 wanted packages name

	say "Unpacking an arm64 Debian into $dir"
	need_archive arm64
	mapfile -t wanted < <(group arm64-root)
	logged "$dir/plan" archive arm64 apt-get install -s --no-install-recommends "${wanted[@]}"
	mapfile -t packages < <(awk '$1 == "Inst" { print $2 }' "$dir/plan")
	for name in bin sbin lib; do
		mkdir -p "$dir/usr/$name"
		ln -s "usr/$name" "$dir/$name"
	done
	unpack arm64 "$dir" "${packages[@]}"
	make_links_relative "$dir"

	# What the packages' scripts would have done.
	ln -s mawk "$dir/usr/bin/awk"
	cp "$dir/usr/share/base-passwd/passwd.master" "$dir/etc/passwd"
	cp "$dir/usr/share/base-passwd/group.master" "$dir/etc/group"
	chmod 1777 "$dir/tmp"
}
