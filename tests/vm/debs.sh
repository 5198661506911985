# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The Debian packages, for the tests that install or inspect them.

# Only after a change: a build deletes the packages, which another suite may be installing.
refresh_packages() {
	local make=$ROOT/debian/make-packages

	compgen -G "$BUILD/kretstack*.deb" >/dev/null || rm -f "$(stamp_of "$BUILD" packages)"
	refresh "$BUILD" packages "$("$make" --sources)" "$make"
}

# They go in build/.
need_packages() {
	"$ROOT/tests/vm/setup" deb
	locked "$BUILD/.packages.lock" refresh_packages
}
