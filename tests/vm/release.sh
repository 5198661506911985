# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The last release, built from git into the cache, for the tests of what must keep working.

RELEASE_COMMIT=b7c92f792b1a4e67e4906f08fe5d85587a901331
RELEASE=release-${RELEASE_COMMIT:0:12}

# released_tool KERNEL, released_module KERNEL: print its path.
released_tool() { echo "$CACHE/$RELEASE/$(kernel_arch "$1")/kretstack"; }
released_module() { echo "$CACHE/kernels/$1/$RELEASE/kretstack.ko"; }

export_release() {
	git -C "$ROOT" cat-file -e "$RELEASE_COMMIT" ||
		die "this test needs the project's git history, back to ${RELEASE_COMMIT:0:12}"
	git -C "$ROOT" archive "$RELEASE_COMMIT" | tar -x -C "$1"
}

build_released_tool() {
	local cross=()

	say "Building the released tool in $2"
	[[ $1 != arm64 ]] || cross=("${ARM64_MAKE_ARGS[@]}")
	export_release "$2"
	logged "$2/log" make -C "$2/tools" -j"$(nproc)" O="$2" "${cross[@]}"
}

build_released_module() {
	say "Building the released module in $2"
	export_release "$2"
	logged "$2/log" kbuild "$1" "$2"
}

build_released_packages() {
	say "Building the released packages in $1"
	export_release "$1"
	logged "$1/log" "$1/debian/make-packages"
}

need_released_tool() { cached "$(dirname "$(released_tool "$1")")" build_released_tool "$1"; }

# need_release KERNEL
need_release() {
	need_released_tool "$1"
	cached "$(dirname "$(released_module "$1")")" build_released_module "$1"
}

# Only after a change: a build deletes the packages, which another suite may be installing.
refresh_packages() {
	local make=$ROOT/debian/make-packages

	compgen -G "$BUILD/kretstack*.deb" >/dev/null || rm -f "$(stamp_of "$BUILD" packages)"
	refresh "$BUILD" packages "$("$make" --sources)" "$make"
}

# Today's packages in build/, and the release's in the cache.
need_packages() {
	"$ROOT/tests/vm/setup" deb
	cached "$CACHE/$RELEASE/packages" build_released_packages
	locked "$BUILD/.packages.lock" refresh_packages
}
