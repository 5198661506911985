# SPDX-License-Identifier: GPL-2.0
# description: a refusal for memory names the largest part of the run, the limit and the remedy

load memory_mb=64
# too_large PART OPTION ARGUMENT...
too_large() {
	tool 1 "${@:3}" -d 1ms
	assert_match "$(<err)" "not enough memory: $1 take about [0-9]+ KiB, .* limit of 65536 KiB; "
	said "; lower $2, or raise /sys/module/kretstack/parameters/memory_mb"
}

too_large 'the buffers of the CPUs' --buffer trace vfs_read --buffer 100M
too_large 'the trees' --tree-size tree vfs_read -i vfs_write --tree-size 100M
too_large 'the slots for open calls' --maxactive trace vfs_read --maxactive 65536
# The buffers fit, and it is the pool after them that finds no room.
too_large 'the buffers of the CPUs' --buffer trace vfs_read --maxactive 16384 \
	--buffer $((54 / $(nproc)))M

# The defaults make room for a size that is given.
tool 0 trace vfs_read vfs_write --buffer $((59 / $(nproc)))M -d 1ms

# Of a large table of stacks, only the index is taken whole.
echo 24 >/sys/module/kretstack/parameters/memory_mb
tool 1 count vfs_read --stacks 1000000 -d 1ms
assert_match "$(<err)" 'not enough memory: the stacks take about [0-9]+ KiB, .*; lower --stacks'

# An answer is charged once it is over 1 MiB.
echo 1 >/sys/module/kretstack/parameters/memory_mb
ksclient 'check vmlinux:*' | grep ^refusal >out
assert_grep 'memory cap of 1024 KiB.*name fewer, or raise memory_mb' out
assert no_probes
