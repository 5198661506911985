# SPDX-License-Identifier: GPL-2.0
# description: a kernel that lacks a feature stops the build with one message, whatever its version

cp -r "$ROOT"/{Kbuild,Makefile,kmod,include} .

# refused MESSAGE VARIABLE=VALUE...: the variables override the kernel's config and headers.
refused() {
	assert_not make module KDIR="$CACHE/kernels/6.12/build" "${@:2}" &>output
	assert_eq "$(grep -c 'kretstack needs' output)" 1 "the number of messages"
	assert_grep "kretstack needs $1" output
	assert_no_grep 'error:|CC \[M\]' output
}

mkdir old
cp "$CACHE"/kernels/6.12/usr/src/*-common/include/linux/{kprobes,string_helpers}.h old/
sed -i /kretprobe_find_ret_addr/d old/kprobes.h
refused 'a kernel with kretprobe_find_ret_addr\(\)\.' "ks-headers=$TMP/old"
# Kernels before 5.8 do not record their compiler in the config.
refused 'a kernel with kretprobe_find_ret_addr\(\) ESCAPE_APPEND\.' "ks-headers=$TMP" CONFIG_CC_VERSION_TEXT=
refused 'a kernel with CONFIG_KRETPROBES\.' CONFIG_KRETPROBES=
refused 'a kernel with CONFIG_KALLSYMS CONFIG_DEBUG_FS\.' CONFIG_DEBUG_FS= CONFIG_KALLSYMS=

assert_not make module KDIR="$TMP/missing" &>output
assert_grep "no kernel build tree at $TMP/missing" output

# An old version with the features backported is not turned away.
make -s -C "$CACHE/kernels/6.12/build" M="$TMP" VERSION=5 PATCHLEVEL=14 kmod/lib/buf.o
