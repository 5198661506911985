# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The newest kernel in Debian's unstable or experimental suite. Its modules must be built with that
# suite's compiler, so its directory also holds the compiler and the libraries that this needs.

# Point each program under DIR at the libc that was unpacked beside it.
bind_to_own_libc() {
	local libs=$1/usr/lib/x86_64-linux-gnu file

	while IFS= read -rd '' file; do
		patchelf --print-interpreter "$file" &>/dev/null || continue
		patchelf --set-interpreter "$libs/ld-linux-x86-64.so.2" "$file"
		patchelf --force-rpath --set-rpath "$libs" "$file"
	done < <(find "$1"/usr/{bin,libexec,lib/linux-kbuild-*} -type f -executable -print0)
}

fetch_newest_kernel() {
	local dir=$1 headers release packages

	need_suites unstable unstable experimental
	# apt-cache shows the highest version first.
	headers=$(archive unstable apt-cache show linux-headers-amd64 |
		sed -nE 's/^Depends:.*(linux-headers-[^ ,]*).*/\1/p' | sed -n 1p)
	release=${headers#linux-headers-}
	say "Fetching Debian's kernel $release and its compiler into $dir"
	logged "$dir/plan" archive unstable apt-get install -s --no-install-recommends \
		"$headers" "linux-binary-$release" "linux-modules-$release"
	mapfile -t packages < <(awk '$1 == "Inst" && $2 != "kmod" { print $2 }' "$dir/plan")
	mkdir -p "$dir/usr/lib"
	ln -s usr/lib "$dir/lib"
	unpack unstable "$dir" "${packages[@]}"
	bind_to_own_libc "$dir"

	sed -i "s|/usr/src/|$dir&|" "$dir/usr/src/$headers/Makefile"
	ln -s "usr/src/$headers" "$dir/build"
	ln -s "lib/modules/$release"/{vmlinuz,config} "$dir/"
	echo "$release" >"$dir/release"
	depmod -b "$dir" "$release"
}
