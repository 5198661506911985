# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the answers of `why` are checked against, outside the guest: a kernel's source in source/,
# and in debug/ the debug information of vmlinux and of the modules that the cases reach.

REFERENCE_MODULES=(loop nbd dm-mod ext4 jbd2 fat vfat bridge bonding dummy veth tun nf_tables
	nfnetlink overlay 9p test_firmware)

# fetch_exactly ARCHIVE PACKAGE=VERSION DIR: print the package's files as a tar archive.
fetch_exactly() {
	(cd "$3" && logged log archive "$1" apt-get download "$2")
	dpkg-deb --fsys-tarfile "$3"/*.deb
	rm "$3"/*.deb "$3/log"
}

fetch_reference() {
	local dir=$2 archive release version debug module
	local patterns=('*/vmlinux*')

	release=$(<"$CACHE/kernels/$1/release")
	debug=linux-image-$release-dbg
	archive=$(kernel_arch "$1")
	[[ $1 != newest ]] || archive=unstable
	need_archive "$archive"
	version=$(archive "$archive" apt-cache show --no-all-versions "$debug" | sed -n 's/^Version: //p') ||
		die "Debian no longer has $debug; delete $CACHE/kernels/$1 to get its current kernel"
	say "Fetching the source and the debug information of $release (1 GB) into $dir"

	mkdir "$dir"/{source,debug}
	[[ $release =~ ^[0-9]+\.[0-9]+ ]]
	fetch_exactly "$archive" "linux-source-${BASH_REMATCH[0]}=$version" "$dir" |
		tar -xO --wildcards '*/linux-source-*.tar.xz' |
		tar -xJ -C "$dir/source" --strip-components=1 --wildcards --exclude='*/drivers/gpu' '*.[ch]'

	# In some kernels a module is built in.
	for module in "${REFERENCE_MODULES[@]}"; do
		! grep -q "/$module\.ko[^/]*:" "$CACHE/kernels/$1/lib/modules/$release/modules.dep" ||
			patterns+=("*/$module.ko")
	done
	fetch_exactly "$archive" "$debug=$version" "$dir" | tar -x -C "$dir" --wildcards "${patterns[@]}"
	find "$dir/usr" -type f -name 'vmlinux*' -exec mv {} "$dir/debug/vmlinux" \;
	find "$dir/usr" -type f -name '*.ko' -exec mv -t "$dir/debug" {} +
	rm -r "${dir:?}/usr"
}
