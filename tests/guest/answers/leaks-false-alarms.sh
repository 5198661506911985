# SPDX-License-Identifier: GPL-2.0
# description: Debian's modules that need no hardware are clean after use, under I/O and network load
# needs: slow smp debian-modules own-boot
# programs: mkfs.ext4 mkfs.vfat mkfs.xfs nft
# timeout: 1200

# What each module is made to do between its load and its unload.

# disk DEVICE
disk() {
	dd if=/dev/zero of="$1" bs=64k count=8 conv=fsync status=none
	dd if="$1" of=/dev/null bs=64k count=8 iflag=direct status=none
}

# filesystem TYPE
filesystem() {
	mount -t "$1" -o loop "$1.img" mnt
	mkdir mnt/dir
	printf '%65536s' '' >mnt/dir/file
	sync -f mnt
	rm -r mnt/dir
	umount mnt
}

# link ARG...: make a network device, send through it, and delete it.
link() {
	ip link add ks0 up "$@"
	ip address add 192.0.2.1/24 dev ks0
	echo >/dev/udp/192.0.2.2/9 || true
	ip link del ks0
}

# on_loopback SETUP UNDO: the network load passes through it.
on_loopback() {
	eval "$1"
	echo >/dev/udp/127.0.0.1/9
	sleep 0.3
	eval "$2"
}

use() {
	case $1 in
	brd) disk /dev/ram0 ;;
	loop) losetup /dev/loop0 ext4.img && dd if=/dev/loop0 of=/dev/null count=64 && losetup -d /dev/loop0 ;;
	null_blk) disk /dev/nullb0 ;;
	zram) echo 4M >/sys/block/zram0/disksize && disk /dev/zram0 ;;
	ext4 | vfat | xfs) filesystem "$1" ;;
	binfmt_misc | configfs) mount -t "$1" none mnt && ls mnt && umount mnt ;;
	dummy | veth | ifb | nlmon | bridge | wireguard | vcan) link type "$1" ;;
	ipip | sit) link type "$1" remote 127.0.0.2 ;;
	bonding) link type bond ;;
	macvlan | ipvlan) link link below type "$1" ;;
	8021q) link link below type vlan id 5 ;;
	vxlan) link type vxlan id 5 dstport 4789 remote 127.0.0.2 ;;
	tun) ip tuntap add ks0 mode tap && ip link set ks0 up && ip link del ks0 ;;
	sch_*) on_loopback "tc qdisc add dev lo root ${1#sch_}" 'tc qdisc del dev lo root' ;;
	nf_tables)
		on_loopback "nft 'table ip t { chain c { type filter hook input priority 0; counter; }; }'" \
			'nft flush ruleset'
		;;
	esac
}

is_gone() { [[ ! -d /sys/module/$1 ]] || rmmod "$1" 2>/dev/null; }

# A module can stay in use for a moment after its last user has gone.
life_of() {
	modprobe "$1"
	use "$1"
	until is_gone "$1"; do sleep 0.1; done
}
export -f disk filesystem link on_loopback use is_gone life_of

# check MODULE...
check() {
	local module status

	for module; do
		status=0
		kretstack leaks --module "$module" --fail-on-leak -- bash -ec "life_of $module" \
			>out 2>err || status=$?
		figure "$module: status $status, $(grep '^total' out)"
		((status == 0)) || cat out err >>findings
	done
}

load
ip link set lo up
mkdir mnt
truncate -s 8M ext4.img vfat.img
truncate -s 300M xfs.img
mkfs.ext4 -q ext4.img
mkfs.vfat vfat.img >/dev/null
mkfs.xfs -q xfs.img
while :; do printf '%65536s' '' >load; nap 0.2; done &
# Each is answered by a reset, from the loopback device.
while :; do { : <>/dev/tcp/127.0.0.1/9; } 2>/dev/null || nap 0.2; done &

# A module that others depend on comes before them, as they leave it loaded.
check configfs brd loop nbd null_blk zram dummy veth tun ifb nlmon bonding bridge vxlan ipip sit \
	vcan wireguard sch_htb sch_netem sch_sfq nf_tables nf_conntrack x_tables binfmt_misc dm_mod \
	uinput squashfs isofs
modprobe -a loop dummy nls_cp437 nls_ascii
ip link add below up type dummy
check macvlan ipvlan 8021q ext4 vfat xfs
[[ ! -e findings ]] || fail "$(<findings)"
