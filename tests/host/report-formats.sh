# SPDX-License-Identifier: GPL-2.0
# description: the first release's recordings can be limited and filtered, and keep its types

. "$ROOT/tests/host/lib-recordings.sh"

assert_eq "$(kretstack report "$V1" -n 2 2>err | grep -c ' = ')" 2
assert_grep '24 calls: 22 recorded, 2 filtered, 0 unreturned, 0 lost' err
assert_eq "$(kretstack report "$V1" --errno eacces,20 -f folded | sed 's/.*;//' | sort | xargs)" \
	'EACCES 1 EACCES 1 ENOTDIR 1'

# The first release wrote u64 for every unsigned long, whether or not it can hold an errno.
assert_contains "$(RETURNS=u64 synthesize host f g | kretstack report -)" 'f = -2 ENOENT'
assert_contains "$(RETURNS=dma_addr_t synthesize host f g | kretstack report -)" \
	'f = 18446744073709551614 '
