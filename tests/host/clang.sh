# SPDX-License-Identifier: GPL-2.0
# description: clang compiles the module, the tool and kretcat without a warning
# needs: slow
# programs: clang-19
# timeout: 900

make -s -C "$ROOT/tools" -j"$(nproc)" O="$TMP/tools" CC=clang-19 WERROR=1

# These headers were configured for gcc: take back what Kconfig chose for it, and do not link.
printf '#undef CONFIG_%s\n' CC_IS_GCC CC_HAS_NAMED_AS USE_X86_SEG_SUPPORT >not-gcc.h
as_clang=(CC=clang-19 CONFIG_CC_IS_CLANG=y CONFIG_CC_IS_GCC= CONFIG_GCC_VERSION=0
	CONFIG_FTRACE_MCOUNT_USE_CC=
	CONFIG_CC_IMPLICIT_FALLTHROUGH=-Wimplicit-fallthrough "KCFLAGS=-include $TMP/not-gcc.h")
cp -r "$ROOT"/{Kbuild,kmod,include} .
make -s -C "$CACHE/kernels/6.12/build" -j"$(nproc)" M="$TMP" "${as_clang[@]}" W=1 kretstack.o \
	&>output || fail "$(<output)"
assert_contains "$(readelf -p .comment kmod/main.o)" clang
assert_eq "$(grep 'warning:' output | grep -vF "$CACHE/")" '' "the warnings outside the kernel's headers"
