# SPDX-License-Identifier: GPL-2.0
#
# Builds $(O)/kretstack; WERROR=1 makes warnings errors. For another architecture:
#   make O=/tmp/arm64 CC=aarch64-linux-gnu-gcc PKG_CONFIG=aarch64-linux-gnu-pkg-config

O		?= ../build
# Dependency files name their object by this path, so it must have one spelling.
override O	:= $(abspath $(O))
PKG_CONFIG	?= pkg-config
INSTALL		?= install
CFLAGS		?= -O2 -g

PREFIX		?= /usr/local
BINDIR		?= $(PREFIX)/bin
MANDIR		?= $(PREFIX)/share/man
COMPLETIONDIR	?= $(PREFIX)/share/bash-completion/completions

PACKAGES := libbpf libelf libdw zlib

TOOL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -I$(CURDIR) -I$(abspath ../include) \
	-Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 $(if $(filter 1,$(WERROR)),-Werror) \
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES))
TOOL_LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm

SOURCES := $(sort $(wildcard main.c */*.c */*/*.c))
OBJECTS := $(SOURCES:%.c=$(O)/tools/%.o)

all: $(O)/kretstack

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

$(O)/tools/format/svg.o: format/svg.js

print-cflags:
	@echo $(TOOL_CFLAGS)

print-libs:
	@echo $(TOOL_LIBS)

install: $(O)/kretstack
	$(INSTALL) -D -m 755 $< $(DESTDIR)$(BINDIR)/kretstack
	$(INSTALL) -D -m 644 kretstack.8 $(DESTDIR)$(MANDIR)/man8/kretstack.8
	$(INSTALL) -D -m 644 kretstack.bash $(DESTDIR)$(COMPLETIONDIR)/kretstack

uninstall:
	$(RM) $(DESTDIR)$(BINDIR)/kretstack $(DESTDIR)$(MANDIR)/man8/kretstack.8 \
		$(DESTDIR)$(COMPLETIONDIR)/kretstack

clean:
	$(RM) -r $(O)/tools $(O)/kretstack $(O)/libkretstack.a

-include $(OBJECTS:.o=.d)

.PHONY: all lib print-cflags print-libs install uninstall clean
