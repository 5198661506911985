# SPDX-License-Identifier: GPL-2.0
# description: leaks --module owns up to bulk frees and a module that stays, and lists indirect leaks

load
kretstack leaks --module ksleak -- sh -c "insmod $FIXTURES/ksleak.ko bulk=1 && rmmod ksleak" >out
assert_grep '^kmem_cache_alloc[a-z_]*: [1-4] of 4 outstanding, [0-9]+ bytes' out
assert_grep '^note: this may be wrong: [0-9]+ releases went unseen, so up to [1-4] of these' out

kretstack leaks --module ksleak --indirect -- insmod "$FIXTURES/ksleak.ko" leak_skb=1 >out
assert_grep ', 1000 bytes, .* old$' out
assert_grep ' old, indirect$' out
assert_grep '^ => __alloc_skb\+' out
assert_grep '^note: the module is still loaded' out

assert_status 1 kretstack leaks --module printk 2>err
assert_grep 'printk is built into the kernel' err
