# SPDX-License-Identifier: GPL-2.0
# Each tests/workload/NAME.c becomes $(O)/NAME. Static programs start faster under emulation.

all: $(patsubst tests/workload/%.c,$(O)/%,$(wildcard tests/workload/*.c))

STATIC_CC = $(CC) -O2 -g -Wall -Wextra -Werror -D_GNU_SOURCE= -Iinclude -Iinclude/uapi -static -pthread

$(O)/%: tests/workload/%.c $(wildcard tests/workload/*.h tests/fixture/*.h include/uapi/*.h)
	@mkdir -p $(O)
	$(STATIC_CC) -o $@ $<

all: $(O)/fails

$(O)/fails: $(wildcard tests/workload/fails/*)
	@mkdir -p $(O)
	$(STATIC_CC) -o $@ $(filter %.c,$^)

# These are linked and optimised as Debian's programs are, but keep a frame for each call.
USER_CC = $(CC) -O2 -g -Wall -Wextra -Werror -D_GNU_SOURCE= -fomit-frame-pointer \
	-fno-optimize-sibling-calls -fno-ipa-cp -fno-ipa-sra -fno-ipa-icf -pthread

all: $(O)/app $(O)/app-fixed $(O)/libone.so $(O)/libtwo.so

$(O)/app: tests/workload/user/app.c
	@mkdir -p $(O)
	$(USER_CC) -fPIE -pie -Wl,--build-id -o $@ $<

$(O)/app-fixed: tests/workload/user/app.c
	@mkdir -p $(O)
	$(USER_CC) -no-pie -Wl,--build-id=none -Dload_config=load_fixed -o $@ $<

$(O)/lib%.so: tests/workload/user/plugin.c
	@mkdir -p $(O)
	$(USER_CC) -fPIC -shared -Wl,--build-id -DNAME=in_$* -o $@ $<

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
all: $(O)/calls32
endif

$(O)/calls32: tests/workload/ia32/calls32.c
	@mkdir -p $(O)
	$(CC) -O2 -Wall -Wextra -Werror -m32 -static -nostdlib -fno-pic -Wl,--entry=run -o $@ $<

all: $(O)/no-mkdir

$(O)/no-mkdir: tests/workload/lsm/no-mkdir.c
	@mkdir -p $(O)
	$(USER_CC) -o $@ $< -lbpf

# It is linked with the tool's own code.
ifneq ($(filter aarch64-%,$(shell $(CC) -dumpmachine)),)
all: $(O)/meanings
endif

TOOL_SAYS = $(shell $(MAKE) -s --no-print-directory -C tools PKG_CONFIG="$(PKG_CONFIG)" print-$(1))

$(O)/meanings: tests/workload/arm64/meanings.c $(O)/../libkretstack.a
	@mkdir -p $(O)
	$(CC) -O2 -g -Werror $(call TOOL_SAYS,cflags) -o $@ $^ $(call TOOL_SAYS,libs)
