# SPDX-License-Identifier: GPL-2.0
# description: with little memory available, what does not fit is refused and no process is killed
# needs: own-boot
# memory: 512

available_kb() { awk '$1 == "MemAvailable:" { print $2 }' /proc/meminfo; }

start memory_mb=400 probes=ksfix_leaf
mkdir full
mount -t tmpfs -o size=100% full full
fallocate -l $(($(available_kb) - 100000))K full/file
assert_le "$(stat_of channel memory_limit_kb)" 90000

# One large charge, and many small ones.
refused ENOMEM 'add ksfix_inner maxactive=65536 args=str,str,str' 'short of memory.*lower maxactive'
refused ENOMEM 'add ksfix:* maxactive=4096 attach=kretprobe' 'short of memory'
assert_lacks "$(dmesg)" 'Out of memory'

control 'add ksfix_inner'
umount full
control 'add ksfix_outer maxactive=65536'
