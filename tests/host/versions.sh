# SPDX-License-Identifier: GPL-2.0
# description: the tool, DKMS and the packages agree on the version

version=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$ROOT/dkms.conf")
assert_eq "$(kretstack --version)" "kretstack $version"
assert_contains "$(head -n 1 "$ROOT/debian/changelog")" "kretstack ($version) "
