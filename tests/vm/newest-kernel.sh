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

# planned ARCHIVE DIR PACKAGE...: print those packages and all that they need.
planned() {
	logged "$2/plan" archive "$1" apt-get install -s --no-install-recommends "${@:3}"
	awk '$1 == "Inst" && $2 != "kmod" { print $2 }' "$2/plan"
}

# Its own packages come for arm64, and the programs that build modules for this machine.
unpack_newest_for_arm64() {
	local dir=$1 wanted=("${@:2}") own tools

	mapfile -t own < <(planned unstable-arm64 "$dir" "${wanted[@]}")
	mapfile -t tools < <(printf '%s\n' "${own[@]}" | grep -E '^(linux-kbuild-.*|gcc-[0-9]+-aarch64-linux-gnu|pahole)$')
	mapfile -t tools < <(planned unstable "$dir" "${tools[@]}")
	mapfile -t own < <(printf '%s\n' "${own[@]}" | grep -E '^linux-(headers|binary|modules|base-)')
	unpack unstable-arm64 "$dir" "${own[@]}"
	unpack unstable "$dir" "${tools[@]}"
}

fetch_newest_kernel() {
	local arch=$1 dir=$2 archive=unstable headers release packages

	need_suites unstable unstable experimental
	if [[ $arch == arm64 ]]; then
		archive=unstable-arm64
		need_suites $archive unstable experimental
	fi
	# apt-cache shows the highest version first.
	headers=$(archive $archive apt-cache show "linux-headers-$arch" |
		sed -nE 's/^Depends:.*(linux-headers-[^ ,]*).*/\1/p' | sed -n 1p)
	release=${headers#linux-headers-}
	say "Fetching Debian's kernel $release and its compiler into $dir"
	packages=("$headers" "linux-binary-$release" "linux-modules-$release")
	mkdir -p "$dir/usr/lib"
	ln -s usr/lib "$dir/lib"
	if [[ $arch == arm64 ]]; then
		unpack_newest_for_arm64 "$dir" "${packages[@]}"
	else
		mapfile -t packages < <(planned unstable "$dir" "${packages[@]}")
		unpack unstable "$dir" "${packages[@]}"
	fi
	bind_to_own_libc "$dir"

	sed -i "s|/usr/src/|$dir&|" "$dir/usr/src/$headers/Makefile"
	ln -s "usr/src/$headers" "$dir/build"
	ln -s "lib/modules/$release"/{vmlinuz,config} "$dir/"
	echo "$release" >"$dir/release"
	depmod -b "$dir" "$release"
}
