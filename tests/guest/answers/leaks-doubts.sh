# SPDX-License-Identifier: GPL-2.0
# description: leaks --module is unsure of a module that stays or never came, and lists indirect leaks

load
assert_status 4 kretstack leaks --module ksleak --indirect --fail-on-leak -- \
	insmod "$FIXTURES/ksleak.ko" >out
assert_grep ', 1000 bytes, .* old$' out
assert_grep '^platform_device_register_full: 1 of 1 outstanding, .* old$' out
assert_grep ' old, indirect$' out
assert_grep '^note: the module is still loaded' out
assert_grep '^verdict: unsure$' out
rmmod ksleak

assert_status 4 kretstack leaks --module ksleak --fail-on-leak -- true >out
assert_grep "^note: none of the module's functions was called" out

assert_status 1 kretstack leaks --module printk 2>err
assert_grep 'printk is built into the kernel' err
