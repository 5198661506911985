# SPDX-License-Identifier: GPL-2.0

obj-m := kretstack.o

# Each folder uses only those below it.
ks-y := main
ks-y += $(addprefix fs/,debugfs device params control verbs error_log stats report stream name_cache records print)
ks-y += $(addprefix channel/,channel spec arm function set branch target deny notifier inflight upkeep)
ks-y += $(addprefix attach/,attach kretprobe shared selftest pool reaper canary traceable decoy listener frees)
ks-y += $(addprefix attach/,breakpoints processes spread)
ks-y += $(addprefix capture/,capture return plain stack verify emit wake tree message sleep death user filter nesting)
ks-y += $(addprefix capture/,watch handover branch events args fields where read peek user_params)
ks-y += $(addprefix capture/,process signal ending caller output)
ks-y += $(addprefix capture/,link taker packet locks waker fault clock counters meter depot)
ks-y += $(addprefix store/,store arena ring snapshot counts totals chunks stack_table site addresses plan seen links)
ks-y += $(addprefix unwind/,unwind stack paths $(SRCARCH))
ks-y += $(addprefix unwind/,$(if $(CONFIG_UNWINDER_ORC),orc rules steps,chain))
ks-y += $(addprefix symbols/,resolve names history symtab vmlinux aliases)
ks-y += $(addprefix parse/,command settings fetch test condition branch link fault syntax)
ks-y += arch/$(SRCARCH)
ks-y += $(addprefix lib/,buf memory tracepoint)

kretstack-y := $(ks-y:%=kmod/%.o)

ccflags-y := -I$(src)/include -I$(src)/kmod
# A handler that only jumps on needs no frame. Kernels with frame pointers turn this off.
ccflags-y += -foptimize-sibling-calls
# Nothing that a handler runs may be traced itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
CFLAGS_kmod/attach/decoy.o := $(CC_FLAGS_FTRACE)

# The functions that the kernel's headers declare with __user pointers.
quiet_cmd_user_params = GEN     $@
      cmd_user_params = grep -Rlw --include='*.h' __user $(srctree)/include/ \
			$(srctree)/arch/$(SRCARCH)/include/ | xargs cat | $(AWK) -f $< | \
			LC_ALL=C sort >$@ && test -s $@
targets += user_params.inc
$(obj)/user_params.inc: $(src)/kmod/capture/user_params.awk FORCE
	$(call if_changed,user_params)
$(obj)/kmod/capture/user_params.o: $(obj)/user_params.inc
CFLAGS_kmod/capture/user_params.o := -I$(obj)

# "make clean" reads this file without a configuration.
ifdef CONFIG_HZ

ks-needed := MODULES 64BIT KPROBES KRETPROBES DYNAMIC_FTRACE KALLSYMS DEBUG_FS SYSFS \
	     EVENT_TRACING GLOB
ifdef CONFIG_X86_64
ks-needed += KPROBES_ON_FTRACE
endif
ks-missing := $(strip $(foreach o,$(ks-needed),$(if $(CONFIG_$(o)),,CONFIG_$(o))))

# Distributions backport features, and stable updates change interfaces, so ask the headers and
# never the version.
ks-headers := $(srctree)/include/linux
ks-declares = $(shell grep -qs '$(2)' $(ks-headers)/$(1) && echo y)

ifeq ($(call ks-declares,kprobes.h,kretprobe_find_ret_addr),)
ks-missing += kretprobe_find_ret_addr()
endif
ifeq ($(call ks-declares,string_helpers.h,ESCAPE_APPEND),)
ks-missing += ESCAPE_APPEND
endif

ifeq ($(CONFIG_X86_64)$(CONFIG_ARM64),)
$(error kretstack needs an x86-64 or arm64 kernel)
endif
ifneq ($(ks-missing),)
$(error kretstack needs a kernel with $(strip $(ks-missing)))
endif
ifdef CONFIG_UNWINDER_GUESS
$(error kretstack needs a kernel with CONFIG_UNWINDER_ORC or CONFIG_UNWINDER_FRAME_POINTER)
endif

# kmod/lib/compat.h is the only user of these.
ks-have = $(if $(call ks-declares,$(2),$(3)),-DKS_HAVE_$(1))
ccflags-y += $(call ks-have,RING_COMMIT_EVENT,ring_buffer.h,^int ring_buffer_unlock_commit.*buffer.$$)
ccflags-y += $(call ks-have,RING_READ_PREPARE,ring_buffer.h,ring_buffer_read_prepare_sync)
ccflags-y += $(call ks-have,MODULE_MEMORY,module.h,^struct module_memory)
ccflags-y += $(call ks-have,PCPU_HOT,../../arch/x86/include/asm/current.h,pcpu_hot)
ccflags-y += $(call ks-have,EXIT_GROUP_DEAD,../trace/events/sched.h,bool group_dead)
ccflags-y += $(call ks-have,SECCOMP_PERMIT,seccomp.h,seccomp_permit_syscall)
ccflags-y += $(call ks-have,OBJPOOL,kprobes.h,objpool)
ccflags-y += $(call ks-have,TIMER_DELETE,timer.h,int timer_delete_sync)
ccflags-y += $(call ks-have,RETHOOK_RET_ADDR,rethook.h,^typedef.*rethook_handler_t.*unsigned long)

endif
