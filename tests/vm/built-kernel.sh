# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernels that are built here: Debian's 6.12 source with base.config and NAME.config.

wanted_config() { cat "$ROOT"/tests/vm/{base,"$1"}.config; }

# lacking_options NAME CONFIG
lacking_options() { wanted_config "$1" | grep '^CONFIG_' | grep -vxFf "$2"; }

# Kconfig drops an option without a word when its dependencies are not met.
check_config() {
	local lost

	lost=$(lacking_options "$1" "$2") || return 0
	die "the $1 kernel's config lacks: ${lost//$'\n'/ }"
}

build_kernel() {
	local name=$1 dir=$2 src=$2/build

	say "Building the $name kernel in $dir (once; 20 to 40 minutes of CPU time)"
	need_archive amd64
	unpack amd64 "$dir/source" linux-source-6.12
	mkdir "$src"
	tar -xf "$dir/source/usr/src/linux-source-6.12.tar.xz" --strip-components=1 -C "$src"
	rm -r "$dir/source"

	logged "$dir/log" make -C "$src" tinyconfig
	wanted_config "$name" >>"$src/.config"
	logged "$dir/log" make -C "$src" olddefconfig
	check_config "$name" "$src/.config"
	# No test asks where a variable is, and keeping track of that is a fifth of the compiler's work.
	logged "$dir/log" make -C "$src" -j"$(nproc)" bzImage modules \
		KCFLAGS='-fno-var-tracking -fno-var-tracking-assignments'
	logged "$dir/log" make -C "$src" INSTALL_MOD_PATH="$dir" modules_install

	cp "$src/arch/x86/boot/bzImage" "$dir/vmlinuz"
	cp "$src/.config" "$dir/config"
	cp "$src/include/config/kernel.release" "$dir/release"
	find "$src" -name '*.o' ! -path "$src/tools/*" ! -path "$src/scripts/*" -delete
}

# A kernel that was built before its config gained an option is built again.
need_built_kernel() {
	local dir=$CACHE/kernels/$1

	if [[ -e $dir/.complete && -n $(lacking_options "$1" "$dir/config") ]]; then
		rm -f "$dir/.complete"
	fi
	cached "$dir" build_kernel "$1"
}
