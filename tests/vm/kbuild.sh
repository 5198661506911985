# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Module builds that leave the source tree clean, one for each kernel.

# mirror FROM TO PATH...: link the sources under FROM/PATH into TO, as kbuild builds in place.
mirror() {
	mkdir -p "$2"
	find "$2" -xtype l -delete
	(cd "$1" && find "${@:3}" -type f ! -name '.*' ! -name '*.o' ! -name '*.mod*' \
		-printf "$PWD/%p\0%p\0") |
		while IFS= read -rd '' source && IFS= read -rd '' path; do
			[[ -L $2/$path && $2/$path -ef $source ]] && continue
			mkdir -p "$(dirname "$2/$path")"
			ln -sf "$source" "$2/$path"
		done
}

# kbuild KERNEL DIR [ARG...]: a kernel may bring its own compiler.
kbuild() {
	local kernel=$CACHE/kernels/$1 cross=()

	! is_arm64 "$1" || cross=(CROSS_COMPILE=aarch64-linux-gnu-)
	PATH=$kernel/usr/bin:$PATH make -C "$kernel/build" -j"$(nproc)" M="$2" "${cross[@]}" "${@:3}" modules
}
