# SPDX-License-Identifier: GPL-2.0
# The kernel's build reads Kbuild and never this file. `make help` lists the targets.

KDIR	?= /lib/modules/$(shell uname -r)/build
PREFIX	?= /usr/local
DKMS	?= dkms

VERSION := $(shell sed -n 's/.*KS_VERSION "\(.*\)"/\1/p' include/uapi/kretstack_version.h)
MODULE_SOURCES := Kbuild dkms.conf $(wildcard include/uapi/*.h) \
	$(filter-out %.o %.mod %.mod.c,$(wildcard kmod/*.* kmod/*/*.*))
DKMS_STATE := /var/lib/dkms/kretstack
DKMS_VERSIONS := $(notdir $(wildcard $(DKMS_STATE)/[0-9]*))
# The running kernel, and those that would lose the module when we install it afresh.
KERNELS ?= $(sort $(shell uname -r) \
	$(foreach kernel,$(notdir $(wildcard $(DKMS_STATE)/[0-9]*/[0-9]*)), \
	$(if $(wildcard /lib/modules/$(kernel)/build/Makefile),$(kernel))))
DKMS_SOURCE = $(DESTDIR)/usr/src/kretstack-$(VERSION)
TOOLS = -C tools O=$(CURDIR)/build PREFIX=$(PREFIX)

export PATH := $(PATH):/usr/sbin:/sbin

all: module tools ## kretstack.ko, build/kretstack and build/kretcat

module: ## kretstack.ko, for the running kernel or KDIR
	@test -e $(KDIR)/Makefile || { echo >&2 "There is no kernel build tree at $(KDIR):" \
		"install your kernel's headers (linux-headers-$$(uname -r)), or set KDIR."; false; }
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

tools: ## build/kretstack and build/kretcat
	$(MAKE) $(TOOLS)

kretcat: ## build/kretcat alone, which needs no library
	$(MAKE) $(TOOLS) kretcat

install: install-module install-tools ## the module through DKMS, and the programs under PREFIX
uninstall: uninstall-module uninstall-tools ## undo that

install-tools: tools
	$(MAKE) $(TOOLS) install

install-kretcat:
	$(MAKE) $(TOOLS) install-kretcat

uninstall-tools:
	$(MAKE) $(TOOLS) uninstall

install-source:
	rm -rf $(DKMS_SOURCE)
	install -d $(DKMS_SOURCE)
	tar -c $(MODULE_SOURCES) --mode=u=rwX,go=rX | tar -x --no-same-owner -C $(DKMS_SOURCE)

ifeq ($(DESTDIR),)
# The tool goes first because a missing library should stop us before anything is changed.
install-module: $(if $(filter install,$(MAKECMDGOALS)),tools)
	@command -v $(DKMS) >/dev/null || { echo >&2 "Install dkms first."; false; }
	@for kernel in $(KERNELS); do test -e /lib/modules/$$kernel/build/Makefile || { \
		echo >&2 "Install the headers of $$kernel (linux-headers-$$kernel) first."; \
		exit 1; }; done
	@for kernel in $(KERNELS); do kmod/dkms-check.sh /lib/modules/$$kernel/build || exit; done
	$(MAKE) uninstall-module
	$(MAKE) install-source
	for kernel in $(KERNELS); do $(DKMS) install kretstack/$(VERSION) -k $$kernel || { \
		tail -n 20 $(DKMS_STATE)/$(VERSION)/build/make.log; \
		$(MAKE) uninstall-module; exit 1; }; done

uninstall-module:
	@! test -e /var/lib/dpkg/info/kretstack-dkms.prerm || { \
		echo >&2 "The package kretstack-dkms is installed: remove it with apt."; false; }
	for version in $(DKMS_VERSIONS); do \
		$(DKMS) remove kretstack/$$version --all && rm -rf /usr/src/kretstack-$$version || exit; \
	done
	rm -rf $(DKMS_SOURCE)
else
install-module: install-source

uninstall-module:
	rm -rf $(DKMS_SOURCE)
endif

deb: ## the packages kretstack and kretstack-dkms, in build/
	@tests/vm/setup deb
	@debian/make-packages

demo: ## boot a guest and show why a command fails
	@tests/vm/setup 6.12
	@tests/vm/run bash tests/vm/demo.sh

test: ## lint, unit and host tests, and guest tests on 6.1 and 6.12
	@tests/harness/all

test-all: ## every test on every kernel, or only the PARTS named in docs/testing.md
	@tests/harness/all $(or $(PARTS),all)

lint unit: ## one part of `make test`
	@tests/vm/setup guest test
	@tests/harness/$@

fuzz: ## each fuzzer for FUZZ_SECONDS
	@tests/vm/setup guest test slow
	@tests/harness/fuzz

bench: ## compare the cost of a call with other tracers'
	@tests/vm/setup bench 6.12
	@tests/bench/run

setup: ## install every package that a test needs
	@tests/vm/setup guest test slow deb bench

clean: ## remove what was built; the kernels' cache stays
	rm -rf build
	rm -f *.ko *.o *.mod *.mod.c .*.cmd .*.o Module.symvers modules.order user_params.inc \
		kmod/*.o kmod/.*.cmd kmod/*/*.o kmod/*/.*.cmd

help:
	@sed -n 's/:.* ## /:/p' Makefile | awk -F: '/^[a-z]/ { printf "%-11s %s\n", $$1, $$2 }'

.PHONY: all module tools kretcat install uninstall install-tools install-kretcat uninstall-tools \
	install-source install-module uninstall-module deb demo test test-all lint unit fuzz bench \
	setup clean help
