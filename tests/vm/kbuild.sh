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

# Lint checks the guests' own builds for these kernels, to save building twice. A warning of the
# compiler's stops them, since only the build that meets it would show it.
LINTED_KERNELS='6.1 6.12'
STRICT=(W=1 KDOC_WERROR=1 KCFLAGS=-Werror)

is_linted() { [[ " $LINTED_KERNELS " == *" $1 "* ]]; }

# build_module KERNEL [ARG...]
build_module() {
	local dir=$BUILD/$1/module flags=()

	# Debug information takes a quarter of the build, and DKMS strips it anyway.
	! is_linted "$1" || flags=("${STRICT[@]}" CFLAGS_MODULE=-g0 CONFIG_DEBUG_INFO_BTF_MODULES=)
	mirror . "$dir" Kbuild kmod include && kbuild "$1" "$dir" "${flags[@]}" "${@:2}"
}

# build_fixtures KERNEL [ARG...]
build_fixtures() {
	local dir=$BUILD/$1/fixture flags=()

	! is_linted "$1" || flags=("${STRICT[@]}")
	mirror tests/fixture "$dir" . && kbuild "$1" "$dir" "${flags[@]}" "${@:2}"
}
