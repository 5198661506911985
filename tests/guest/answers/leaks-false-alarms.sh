# SPDX-License-Identifier: GPL-2.0
# description: Debian's modules that need no hardware are clean, under I/O and network load
# needs: slow smp debian-modules
# timeout: 900

modules=(brd loop nbd null_blk zram dummy veth tun ifb macvlan ipvlan nlmon bonding 8021q bridge
	vxlan ipip sch_htb sch_netem nf_tables nf_conntrack x_tables xfs btrfs squashfs vfat isofs
	binfmt_misc configfs dm_mod uinput wireguard)

load
ip link set lo up
mkdir io
mount -t tmpfs none io
while :; do printf '%65536s' '' >io/file; nap 0.2; done &
io=$!
# Each is answered by a reset, from the loopback device.
while :; do { : <>/dev/tcp/127.0.0.1/9; } 2>/dev/null || nap 0.2; done &
network=$!

for module in "${modules[@]}"; do
	case $module in
	dummy | veth | ifb | nlmon | bridge | wireguard) use="ip link add ks0 up type $module" ;;
	bonding) use='ip link add ks0 up type bond' ;;
	*) use=true ;;
	esac
	status=0
	kretstack leaks --module "$module" --fail-on-leak -- \
		sh -c "modprobe $module && $use && rmmod $module" >out 2>err || status=$?
	figure "$module: status $status, $(grep '^total' out)"
	((status == 0)) || cat out err >>findings
done
kill "$io" "$network"
umount -l io
[[ ! -e findings ]] || fail "$(<findings)"
