# SPDX-License-Identifier: GPL-2.0
# Builds the unit tests (KIND=unit) or the fuzzers (KIND=fuzz) into $(O), under ASan and UBSan.

-include tests/unit/kmod/host.mk

SANITIZE := -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
ifeq ($(KIND),fuzz)
CC := clang
SANITIZE += -O1 -fsanitize=fuzzer-no-link
LINK := -fsanitize=fuzzer -lcmocka
else
# Unit tests take longer to compile than to run.
SANITIZE += -O0
LINK := -lcmocka
endif

TOOL = $(MAKE) -s --no-print-directory -C tools O=$(O) CC=$(CC) WERROR=1 CFLAGS='$(SANITIZE)'
TOOL_CFLAGS := $(shell $(TOOL) print-cflags)
TOOL_LIBS := $(shell $(TOOL) print-libs)
HEADERS := $(shell find include $(wildcard kmod) tools tests/unit tests/$(KIND) -name '*.h')

$(O)/libkretstack.a: FORCE
	+$(TOOL) lib

$(O)/tool/%: tests/$(KIND)/tool/%.c $(O)/libkretstack.a $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(TOOL_CFLAGS) -Wno-missing-prototypes $(SANITIZE) -o $@ $(filter-out %.h,$^) \
		$(TOOL_LIBS) -ljson-c $(LINK)

$(O)/kmod/%: tests/$(KIND)/kmod/%.c $(KMOD_HOST_SRCS) $(HEADERS)
	@mkdir -p $(@D)
	$(CC) -Wall -Wextra -Werror $(KMOD_HOST_CFLAGS) $(SANITIZE) -o $@ $(filter %.c,$^) $(LINK)

print-tool-cflags:
	@echo $(TOOL_CFLAGS)

print-kmod-cflags:
	@echo $(KMOD_HOST_CFLAGS)

.PHONY: FORCE print-tool-cflags print-kmod-cflags
