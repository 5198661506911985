// SPDX-License-Identifier: GPL-2.0

#include <linux/glob.h>
#include <linux/uaccess.h>
#include <asm/debug-monitors.h>
#include <asm/insn.h>

#include "arch.h"

/* What ftrace puts before its site, to keep the return address from its own call. */
#define MOV_X9_LR	0xaa1e03e9

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_ARGS
DEFINE_PER_CPU(struct pt_regs, ks_fed_regs);
#endif

/* 0 if there is none. */
static u32 instruction_at(unsigned long addr)
{
	__le32 word;

	return get_kernel_nofault(word, (const __le32 *)addr) ? 0 : le32_to_cpu(word);
}

static bool comes_before_site(unsigned long addr)
{
	u32 instruction = instruction_at(addr);

	return instruction == MOV_X9_LR || instruction == BRK64_OPCODE_KPROBES;
}

/* With BTI, a function that can be called through a pointer begins with a landing pad. */
unsigned long ks_ftrace_site(unsigned long function)
{
	if (IS_ENABLED(CONFIG_ARM64_BTI_KERNEL) && comes_before_site(function + AARCH64_INSN_SIZE))
		function += AARCH64_INSN_SIZE;
	return function + AARCH64_INSN_SIZE;
}

unsigned long ks_ftrace_question(unsigned long function, bool *may_be_padding)
{
	unsigned long site = ks_ftrace_site(function);

	return comes_before_site(site - AARCH64_INSN_SIZE) ? site : 0;
}

/* The kernel's way in from user space on 6.1, and its handling of a WARN(). */
static const char *const entered_in_traps[] = {
	"do_el0_svc*", "el0_svc_common*", "do_notify_resume", "bug_handler", "*report_bug", "__warn",
};

bool ks_feed_always_misses(const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(entered_in_traps); i++)
		if (glob_match(entered_in_traps[i], function))
			return true;
	return false;
}

/* A breakpoint only turns preemption off. */
enum ks_context ks_trap_context(void)
{
	return ks_current_context();
}

bool ks_trap_changes(unsigned long addr, size_t size)
{
	unsigned long count = (unsigned long)&current_thread_info()->preempt_count;

	return addr < count + sizeof(current_thread_info()->preempt_count) && count < addr + size;
}

int ks_trap_prepare(unsigned long addr, unsigned long end)
{
	/* ftrace keeps a pointer just before a function, which may look like instructions. */
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS) && end - addr <= sizeof(void *) &&
	    ks_ftrace_question(end, NULL))
		return -EILSEQ;
	return 0;
}

/* The groups "data processing, immediate" and "data processing, register" of the encoding. */
static bool is_arithmetic(u32 instruction)
{
	return (instruction & 0x1c000000) == 0x10000000 || (instruction & 0x0e000000) == 0x0a000000;
}

int ks_trap_vet(const struct kprobe *kp)
{
	u32 instruction = kp->opcode;

	if (aarch64_insn_is_bcond(instruction) || aarch64_insn_is_cbz(instruction) ||
	    aarch64_insn_is_cbnz(instruction) || aarch64_insn_is_tbz(instruction) ||
	    aarch64_insn_is_tbnz(instruction) || is_arithmetic(instruction))
		return 0;
	return -EOPNOTSUPP;
}

bool ks_trap_is_set(const struct kprobe *kp)
{
	return instruction_at((unsigned long)kp->addr) == BRK64_OPCODE_KPROBES;
}
