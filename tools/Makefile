# SPDX-License-Identifier: GPL-2.0
#
# Builds $(O)/kretstack and $(O)/kretcat; WERROR=1 makes warnings errors. For another
# architecture:
#   make O=/tmp/arm64 CC=aarch64-linux-gnu-gcc PKG_CONFIG=aarch64-linux-gnu-pkg-config

O		?= ../build
# Dependency files name their object by this path, so it must have one spelling.
override O	:= $(abspath $(O))
PKG_CONFIG	?= pkg-config
INSTALL		?= install
CFLAGS		?= -O2 -g
# Static, so that it runs in an initramfs.
KRETCAT_LDFLAGS	?= -static

PREFIX		?= /usr/local
BINDIR		?= $(PREFIX)/bin
MANDIR		?= $(PREFIX)/share/man
COMPLETIONDIR	?= $(PREFIX)/share/bash-completion/completions

PACKAGES := capstone libbpf libelf libdw libkmod libseccomp libzstd zlib

COMMON_CFLAGS = -std=gnu11 -D_GNU_SOURCE -I$(abspath ../include) \
	-idirafter $(abspath ../kmod) \
	-Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 $(if $(filter 1,$(WERROR)),-Werror)
TOOL_CFLAGS = $(COMMON_CFLAGS) -I$(CURDIR) $(shell $(PKG_CONFIG) --cflags $(PACKAGES))
# The C++ runtime has the demangler, in a static part that does not bring the rest along.
TOOL_LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lsupc++ -lm -pthread

SOURCES := $(sort $(wildcard main.c */*.c */*/*.c))
OBJECTS := $(SOURCES:%.c=$(O)/tools/%.o) $(O)/tools/parse/syntax.o $(O)/tools/parse/condition.o

all: $(O)/kretstack $(O)/kretcat

kretcat: $(O)/kretcat

$(O)/kretcat: kretcat.c $(wildcard ../include/uapi/*.h) Makefile
	@mkdir -p $(@D)
	$(CC) $(COMMON_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(KRETCAT_LDFLAGS) -o $@ $<

$(O)/kretstack: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS) $(LDLIBS)

# Everything but main(), for tests and fuzzers to link with.
lib: $(O)/libkretstack.a

$(O)/libkretstack.a: $(filter-out %/main.o,$(OBJECTS))
	$(RM) $@
	$(AR) rcs $@ $^

$(O)/tools/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(TOOL_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The module's parsers. include/ stands in for the kernel's headers.
$(O)/tools/parse/%.o: ../kmod/parse/%.c Makefile
	@mkdir -p $(@D)
	$(CC) -I$(CURDIR)/include $(TOOL_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/tools/format/svg.o: format/svg.js

print-cflags:
	@echo $(TOOL_CFLAGS)

print-libs:
	@echo $(TOOL_LIBS)

install: $(O)/kretstack install-kretcat
	$(INSTALL) -D -m 755 $< $(DESTDIR)$(BINDIR)/kretstack
	$(INSTALL) -D -m 644 kretstack.8 $(DESTDIR)$(MANDIR)/man8/kretstack.8
	$(INSTALL) -D -m 644 kretstack.bash $(DESTDIR)$(COMPLETIONDIR)/kretstack

install-kretcat: $(O)/kretcat
	$(INSTALL) -D -m 755 $< $(DESTDIR)$(BINDIR)/kretcat
	$(INSTALL) -D -m 644 kretcat.8 $(DESTDIR)$(MANDIR)/man8/kretcat.8

uninstall:
	$(RM) $(DESTDIR)$(BINDIR)/kretcat $(DESTDIR)$(MANDIR)/man8/kretcat.8
	$(RM) $(DESTDIR)$(BINDIR)/kretstack $(DESTDIR)$(MANDIR)/man8/kretstack.8 \
		$(DESTDIR)$(COMPLETIONDIR)/kretstack

clean:
	$(RM) -r $(O)/tools $(O)/kretstack $(O)/kretcat $(O)/libkretstack.a

-include $(OBJECTS:.o=.d)

.PHONY: all kretcat lib print-cflags print-libs install install-kretcat uninstall clean
