# SPDX-License-Identifier: GPL-2.0
# description: a kernel that is too old or lacks an option stops the build with one message

cp -r "$ROOT"/{Kbuild,Makefile,kmod,include} .

# refused MESSAGE VARIABLE=VALUE...: the variables override the kernel's version and config.
refused() {
	assert_not make module KDIR="$CACHE/kernels/6.12/build" "${@:2}" &>output
	assert_eq "$(grep -c 'kretstack needs' output)" 1 "the number of messages"
	assert_grep "kretstack needs $1" output
	assert_no_grep 'error:|CC \[M\]' output
}

refused 'Linux 6.1 or later, and this is 5.15' VERSION=5 PATCHLEVEL=15
# Kernels before 5.8 do not record their compiler in the config.
refused 'Linux 6.1 or later, and this is 4.19' VERSION=4 PATCHLEVEL=19 CONFIG_CC_VERSION_TEXT=
refused 'a kernel with CONFIG_KRETPROBES\.' CONFIG_KRETPROBES=
refused 'a kernel with CONFIG_KALLSYMS CONFIG_DEBUG_FS\.' CONFIG_DEBUG_FS= CONFIG_KALLSYMS=

assert_not make module KDIR="$TMP/missing" &>output
assert_grep "no kernel build tree at $TMP/missing" output
