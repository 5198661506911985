# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's modules as tests/vm/sweep tests them: what each needs beforehand, and what it is made to do.

# The devices that a module needs of QEMU.
# shellcheck disable=SC2034
declare -A DEVICES=(
	[e1000]='-device e1000' [e1000e]='-device e1000e' [8139cp]='-device rtl8139' [pcnet32]='-device pcnet'
	[ne2k_pci]='-device ne2k_pci' [vmxnet3]='-device vmxnet3' [virtio_net]='-device virtio-net-pci'
	[virtio_blk]='-drive if=none,id=disk,driver=null-co,read-zeroes=on,size=8M -device virtio-blk-pci,drive=disk'
	[virtio_balloon]='-device virtio-balloon-pci' [virtio_rng]='-device virtio-rng-pci'
	[i6300esb]='-device i6300esb' [uhci_hcd]='-device piix3-usb-uhci'
)

# shellcheck disable=SC2034
MODULES=(
	brd loop nbd null_blk zram dm_mod dm_snapshot dm_crypt dm_delay dm_flakey btrfs gfs2 vfat minix binfmt_misc
	configfs dummy veth ifb nlmon vcan tun ipip macvlan 8021q sctp sch_taprio sch_htb sch_sfq uinput softdog
	"${!DEVICES[@]}"
)

prepare() {
	local needed

	ip link set lo up
	mkdir mnt
	# What the module builds on stays loaded, which saves time and keeps the trials alike.
	needed=$(modprobe --show-depends "$1" | sed -n '$!s/^insmod .*\/\([^/.]*\)\.ko.*/\1/p')
	# shellcheck disable=SC2086
	[[ -z $needed ]] || modprobe -a $needed
	case $1 in
	dm_crypt) modprobe -a brd xts aes_generic ecb ;;
	dm_*) modprobe brd ;;
	btrfs) modprobe brd rd_nr=1 rd_size=131072 && mkfs.btrfs -q /dev/ram0 ;;
	gfs2) modprobe brd rd_nr=1 rd_size=65536 && mkfs.gfs2 -qO -p lock_nolock -J 8 /dev/ram0 ;;
	vfat) modprobe -a brd nls_cp437 nls_ascii && mkfs.vfat /dev/ram0 ;;
	minix) modprobe brd && mkfs.minix /dev/ram0 ;;
	macvlan | 8021q) modprobe dummy && ip link add below up type dummy ;;
	esac
	! [[ -d /sys/module/$1 ]] || rmmod "$1"
}

# table LINE: a device of device mapper. One whose removal has failed is removed by the next run.
table() {
	dmsetup create ks0 --noudevsync --table "0 2048 $1"
	dmsetup remove --noudevsync ks0
}

# link ARG...
link() {
	ip link add ks0 up "$@"
	ip link del ks0
}

use() {
	case $1 in
	brd) dd if=/dev/zero of=/dev/ram0 bs=4k count=1 oflag=direct conv=nocreat ;;
	virtio_blk) dd if=/dev/vda of=/dev/null count=1 iflag=direct ;;
	zram) echo 4M >/sys/block/zram0/disksize ;;
	dm_mod) table 'linear /dev/ram0 0' ;;
	dm_snapshot) table 'snapshot /dev/ram0 /dev/ram1 P 8' ;;
	dm_crypt) table "crypt aes-xts-plain64 $(printf '%032x%032x' 1 2) 0 /dev/ram0 0" ;;
	dm_delay) table 'delay /dev/ram0 0 1' ;;
	dm_flakey) table 'flakey /dev/ram0 0 1 0' ;;
	btrfs | gfs2 | vfat | minix) mount -t "$1" /dev/ram0 mnt; umount mnt ;;
	binfmt_misc | configfs) mount -t "$1" none mnt; umount mnt ;;
	dummy | veth | ifb | nlmon | vcan) link type "$1" ;;
	ipip) link type ipip remote 127.0.0.2 ;;
	macvlan) link link below type macvlan ;;
	8021q) link link below type vlan id 5 ;;
	tun) ip tuntap add ks0 mode tap; ip link del ks0 ;;
	sch_htb | sch_sfq) tc qdisc add dev lo root "${1#sch_}"; tc qdisc del dev lo root ;;
	e1000* | 8139cp | pcnet32 | ne2k_pci | vmxnet3 | virtio_net) ip link set eth0 up; ip link set eth0 down ;;
	esac
}

# life_of MODULE FILE: what "fail" runs. It tidies up whichever step has failed.
life_of() {
	local options=() status=0

	case $1 in
	brd) options=(rd_nr=1) ;;
	loop) options=(max_loop=1) ;;
	nbd) options=(nbds_max=1) ;;
	esac
	[[ -d /sys/module/$1 ]] || insmod "$2" "${options[@]}" || return
	use "$1" || status=$?
	# Its own control socket holds it.
	if [[ $1 == sctp ]]; then rmmod -f sctp; else rmmod "$1"; fi
	return $status
}

# sweep MODULE DIRECTORY [OPTION...]: one boot's share of the trials.
sweep() {
	export -f table link use life_of
	prepare "$1" >/dev/null
	echo 0 >/proc/sys/kernel/panic_on_warn
	kretstack fail --module "$1" --may-crash --journal "$2/$1.journal" -o "$2/$1.txt" "${@:3}" -- \
		bash -c "life_of $1 $(modinfo -n "$1")"
}
