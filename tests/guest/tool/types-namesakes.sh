# SPDX-License-Identifier: GPL-2.0
# description: a function does not get the prototype of an inlined one of the same name
# needs: CONFIG_EVM

# EVM's init_desc returns a pointer, and BTF may hold that of kernel/irq/, which returns int.
load
tool 0 list init_desc vfs_read
assert_grep '^init_desc +# (no prototype|struct shash_desc)' out
assert_grep '^vfs_read +# ssize_t vfs_read\(' out
