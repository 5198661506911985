# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds Debian's 6.12 source with the checkers of debug.config.

DEBUG_CONFIG=$ROOT/tests/vm/debug.config

lacking_options() { grep '^CONFIG_' "$DEBUG_CONFIG" | grep -vxFf "$1"; }

# Kconfig drops an option without a word when its dependencies are not met.
check_debug_config() {
	local lost

	lost=$(lacking_options "$1") || return 0
	die "the debug kernel's config lacks: ${lost//$'\n'/ }"
}

build_debug_kernel() {
	local dir=$1 src=$1/build

	say "Building the debug kernel in $dir (once; about half an hour of CPU time)"
	need_archive amd64
	unpack amd64 "$dir/source" linux-source-6.12
	mkdir "$src"
	tar -xf "$dir/source/usr/src/linux-source-6.12.tar.xz" --strip-components=1 -C "$src"
	rm -r "$dir/source"

	logged "$dir/log" make -C "$src" tinyconfig
	cat "$DEBUG_CONFIG" >>"$src/.config"
	logged "$dir/log" make -C "$src" olddefconfig
	check_debug_config "$src/.config"
	logged "$dir/log" make -C "$src" -j"$(nproc)" bzImage modules
	logged "$dir/log" make -C "$src" INSTALL_MOD_PATH="$dir" modules_install

	cp "$src/arch/x86/boot/bzImage" "$dir/vmlinuz"
	cp "$src/.config" "$dir/config"
	cp "$src/include/config/kernel.release" "$dir/release"
	find "$src" -name '*.o' ! -path "$src/tools/*" ! -path "$src/scripts/*" -delete
}

# A kernel that was built before debug.config gained an option is built again.
need_debug_kernel() {
	local dir=$CACHE/kernels/debug

	if [[ -e $dir/.complete && -n $(lacking_options "$dir/config") ]]; then
		rm -f "$dir/.complete"
	fi
	cached "$dir" build_debug_kernel
}
