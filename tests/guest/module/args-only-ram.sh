# SPDX-License-Identifier: GPL-2.0
# description: strings are read from every kind of kernel RAM, and never from a device or a free block

load probes=kspeek:kspeek_string args=str,str ret=void
load_fixture kspeek
trace=$(<"$KS/trace")

for kind in module stack kmalloc vmalloc large block; do
	assert_contains "$trace" "(\"$kind\", \"text\")"
done
assert_contains "$trace" '("image", "Linux")'
assert_contains "$trace" '("page", "'
assert_contains "$trace" '("free", <fault>)'
assert_contains "$trace" '("registers", <fault>)'
assert_contains "$trace" '("firmware", <fault>)'
! is_x86 || assert_contains "$trace" '("linear", <fault>)'
