# SPDX-License-Identifier: GPL-2.0
# The parts of the module that need no kernel, with the kernel's warning options.
KMOD_HOST_SRCS := $(wildcard kmod/parse/*.c)
KMOD_HOST_CFLAGS := -Itools/include -Iinclude -Ikmod -Wno-unused-parameter \
		    -Wno-missing-field-initializers
