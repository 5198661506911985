# SPDX-License-Identifier: GPL-2.0
# description: without a type, errnos are seen in 32 and 64 bits and nowhere else

start probes=ksfix_leaf
for value in 0 42 -1 -524 -4095 -4096 0xffffffea 0xfffff000 0x1ffffffea; do
	fix leaf "value=$value"
done
assert_results 'ksfix_leaf = '{0,42,'-1 EPERM','-524 ENOTSUPP','-4095 E4095'} \
	'ksfix_leaf = '{0xfffffffffffff000,'-22 EINVAL',4294963200,0x1ffffffea}
