# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The guests' kernels. Each is a directory in the cache with vmlinuz, config, release, a build
# tree in build/ and modules in lib/modules/.

. "$ROOT/tests/vm/built-kernel.sh"
. "$ROOT/tests/vm/newest-kernel.sh"
. "$ROOT/tests/vm/arm64-root.sh"
. "$ROOT/tests/vm/kbuild.sh"
. "$ROOT/tests/vm/debs.sh"
. "$ROOT/tests/vm/reference.sh"

KERNEL_NAMES='6.1 6.1.170 6.12 6.12-rt newest debug fp arm64 arm64-6.1 arm64-newest'
# NAME -> the ending of Debian's linux-image-* and linux-headers-* meta packages
declare -A FLAVOURS=([6.1]=amd64 [6.12]=6.12-amd64 [6.12-rt]=6.12-rt-amd64 [arm64]=6.12-arm64
	[arm64-6.1]=arm64)

is_kernel_name() { [[ " $KERNEL_NAMES " == *" $1 "* ]]; }
is_built_here() { [[ $1 == debug || $1 == fp ]]; }
check_kernel_name() { is_kernel_name "$1" || die "no kernel '$1'; there are $KERNEL_NAMES"; }

kernel_arch() { is_arm64 "$1" && echo arm64 || echo amd64; }

# kernel_offers KERNEL NEED: for a word of a test's "needs:" line. Those that are not about the
# kernel are always met.
kernel_offers() {
	local dir=$CACHE/kernels/$1

	case $2 in
	CONFIG_*) grep -q "^$2=" "$dir/config" ;;
	debian-modules) ! is_built_here "$1" ;;
	signing-key) [[ -e $dir/build/certs/signing_key.pem ]] ;;
	fast) [[ $1 != debug ]] && ! is_arm64 "$1" ;;
	esac
}

# dependencies ARCH PACKAGE PREFIX: the packages named PREFIX* that PACKAGE depends on.
dependencies() {
	archive "$1" apt-cache show --no-all-versions "$2" | sed -n 's/^Depends://p' |
		grep -oE " $3[^ ,]*" | tr -d ' ' || die "Debian's package lists have no $2"
}

# A module's BTF is built on the kernel's, which the 6.1 headers leave out but its image holds.
# They also lack resolve_btfids, which only a module with BPF kfuncs has work for.
enable_module_btf() {
	local offset strings size

	if [[ $2 == arm64 ]]; then
		# That image is no ELF file, so the BTF is found by its header, and put into one.
		offset=$(LC_ALL=C grep -aboP '\x9f\xeb\x01\x00\x18\x00{7}' "$1/vmlinuz" | cut -d: -f1 | sed -n 1p)
		read -r strings size < <(od -An -tu4 -j $((offset + 16)) -N 8 "$1/vmlinuz")
		dd if="$1/vmlinuz" of="$1/btf" iflag=skip_bytes,count_bytes skip="$offset" \
			count=$((24 + strings + size)) bs=1M status=none
		aarch64-linux-gnu-objcopy -I binary -O elf64-littleaarch64 --rename-section .data=.BTF \
			"$1/btf" "$1/build/vmlinux"
	else
		offset=$(LC_ALL=C grep -aboP '\xfd7zXZ\x00' "$1/vmlinuz" | cut -d: -f1 | sed -n 1p)
		xz -dc --single-stream < <(tail -c "+$((offset + 1))" "$1/vmlinuz") >"$1/build/vmlinux"
	fi
	mkdir -p "$1/build/tools/bpf/resolve_btfids"
	ln -sf /bin/true "$1/build/tools/bpf/resolve_btfids/resolve_btfids"
}

# Installing these packages would put a kernel in /boot, so they are only unpacked.
fetch_stock_kernel() {
	local name=$1 dir=$2 arch headers release common

	arch=$(kernel_arch "$name")
	need_archive "$arch"
	if [[ $name == 6.1.170 ]]; then
		# It has known bugs for "fail" to find, and lasts as long as Debian's archive keeps it.
		headers=linux-headers-6.1.0-47-amd64
	else
		headers=$(dependencies "$arch" "linux-headers-${FLAVOURS[$name]}" linux-headers-)
	fi
	release=${headers#linux-headers-}
	common=$(dependencies "$arch" "$headers" linux-headers-)
	say "Fetching Debian's kernel $release into $dir"
	mkdir -p "$dir/usr/lib"
	ln -s usr/lib "$dir/lib"
	unpack "$arch" "$dir" "linux-image-$release" "$headers" "$common"
	need_archive amd64
	unpack amd64 "$dir" "$(dependencies "$arch" "$headers" linux-kbuild-)"

	sed -i "s|/usr/src/|$dir&|" "$dir/usr/src/$headers/Makefile"
	ln -sfn "$dir/usr/src/$headers" "$dir/lib/modules/$release/build"
	ln -sfn "$dir/usr/src/$common" "$dir/lib/modules/$release/source"
	ln -s "usr/src/$headers" "$dir/build"
	ln -s "boot/vmlinuz-$release" "$dir/vmlinuz"
	ln -s "boot/config-$release" "$dir/config"
	echo "$release" >"$dir/release"
	[[ -e $dir/build/vmlinux ]] || enable_module_btf "$dir" "$arch"
	depmod -b "$dir" "$release"
}

# Of Debian's 7 GB of debug information for 6.12, only the kernel's and one module's.
fetch_debug_info() {
	local release

	release=$(<"$CACHE/kernels/6.12/release")
	say "Fetching linux-image-$release-dbg (1 GB) into $1"
	need_archive amd64
	(cd "$1" && logged log archive amd64 apt-get download "linux-image-$release-dbg")
	tar -x -C "$1" --occurrence "./usr/lib/debug/boot/vmlinux-$release" \
		"./usr/lib/debug/lib/modules/$release/kernel/drivers/block/brd.ko" \
		< <(dpkg-deb --fsys-tarfile "$1"/*.deb 2>/dev/null)
	rm "$1"/*.deb "$1/log"
}

need_kernel() {
	check_kernel_name "$1"
	if is_built_here "$1"; then
		need_built_kernel "$1"
	elif [[ $1 == *newest ]]; then
		cached "$CACHE/kernels/$1" fetch_newest_kernel "$(kernel_arch "$1")"
	else
		cached "$CACHE/kernels/$1" fetch_stock_kernel "$1"
	fi
	! is_arm64 "$1" || cached "$ARM64_ROOT" make_arm64_root
}

# The modules that mount the guest's root, in the order of loading, less those built in.
boot_modules() {
	modprobe -C /dev/null -d "$1" -S "$(<"$1/release")" -a --show-depends \
		virtio_pci virtio_console 9pnet_virtio 9p overlay |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }'
}

make_initramfs() {
	local kernel=$CACHE/kernels/$1 dir=$2 arch module n=10

	arch=$(kernel_arch "$1")
	need_archive "$arch"
	unpack "$arch" "$dir/package" busybox-static
	mkdir -p "$dir"/tree/{bin,modules}
	cp "$dir/package/bin/busybox" "$dir/tree/bin/"
	cp "$ROOT/tests/vm/init" "$dir/tree/"
	for module in $(boot_modules "$kernel"); do
		xz -dcf "$module" >"$dir/tree/modules/$n.ko"
		n=$((n + 1))
	done
	(cd "$dir/tree" && find . | cpio --quiet -o -H newc -R 0:0) >"$dir/initramfs"
	rm -r "$dir/tree" "$dir/package"
}

# initramfs KERNEL: print its path. Checkouts whose init differs each get their own.
initramfs() {
	local dir

	dir=$CACHE/kernels/$1/init-$(sha256sum <"$ROOT/tests/vm/init" | cut -c1-12)
	cached "$dir" make_initramfs "$1"
	echo "$dir/initramfs"
}
