# SPDX-License-Identifier: GPL-2.0
# description: by default '*' has room for the totals of a few commands on four CPUs
# needs: slow fast
# cpus: 4
# memory: 4096
# timeout: 600

load
tool 0 count '*' -f folded -o folded -- sh -c 'ls -l /etc | wc -l; grep Mem /proc/meminfo; date; ip a'
said ' 0 lost'
assert_eq "$(awk '{ sum += $NF } END { print sum }' folded)" "$(sed -n 's/.* calls: \([0-9]*\) recorded.*/\1/p' err)"
