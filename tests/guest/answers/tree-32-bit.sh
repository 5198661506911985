# SPDX-License-Identifier: GPL-2.0
# description: a system call's plain name covers a 32-bit program, with its own arguments
# needs: CONFIG_IA32_EMULATION
# arch: x86_64

load
: >input
assert_status 1 kretstack tree lseek open -i do_filp_open --args -- sh -c 'calls32 <input' >out
assert_grep 'ia32_.*sys_lseek\(fd=0, offset=-5, whence=0\) = -22 EINVAL' out
assert_grep 'ia32_.*sys_open\(filename="/no-such-directory/file", .* = -2 ENOENT' out
assert_grep '\| do_filp_open.* = -2 ENOENT' out
