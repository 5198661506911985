/* SPDX-License-Identifier: GPL-2.0 */
/* x86-64's part of arch.h, which says what each thing is for. */
#ifndef _KS_ARCH_X86_H
#define _KS_ARCH_X86_H

#include <linux/pgtable.h>
#include <asm/tsc.h>

#define KS_NR_REGS	16
#define KS_FUNCTION_STEP 16
/* The jump of an optimized probe. */
#define KS_PATCH_SIZE	5

#define ks_cpu_member(variable, member)	__this_cpu_read((variable).member)
#define ks_cpu_set_member(variable, member, value)	__this_cpu_write((variable).member, value)

static __always_inline u64 ks_cycles(void)
{
	return rdtsc();
}

/* The kernel finds out at boot whether the counter changes its rate, or stops when idle. */
static inline u32 ks_cycles_khz(void)
{
	return check_tsc_unstable() ? 0 : tsc_khz;
}

static __always_inline unsigned long ks_return_value(const struct pt_regs *regs)
{
	return regs->ax;
}

static inline void ks_registers_save(__u64 *to, const struct pt_regs *regs)
{
	const unsigned long in_dwarf_order[KS_NR_REGS] = {
		regs->ax, regs->dx, regs->cx, regs->bx, regs->si, regs->di, regs->bp, regs->sp,
		regs->r8, regs->r9, regs->r10, regs->r11, regs->r12, regs->r13, regs->r14, regs->r15,
	};

	memcpy(to, in_dwarf_order, sizeof(in_dwarf_order));
}

static __always_inline unsigned long ks_return_address(const struct pt_regs *regs)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)regs->sp);
}

static __always_inline unsigned long ks_return_slot(const struct pt_regs *regs)
{
	return regs->sp;
}

static inline u64 ks_trap_flags(const struct pt_regs *regs)
{
	return regs->flags;
}

static inline bool ks_is_constant(unsigned long addr)
{
	unsigned int level;
	pte_t *entry = addr >= __START_KERNEL_map ? lookup_address(addr, &level) : NULL;

	return entry && !(pte_flags(ptep_get(entry)) & _PAGE_RW);
}

static inline bool ks_user_is_64_bit(struct pt_regs *regs)
{
	return user_64bit_mode(regs);
}

static inline unsigned long ks_user_thread_pointer(void)
{
	return current->thread.fsbase;
}

#define ks_count_anywhere(counter)	this_cpu_inc(counter)

#if defined(CONFIG_KRETPROBE_ON_RETHOOK) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define KS_CAN_SHARE
#define KS_RETURNS_TRAP	false
#define KS_FEED_FLAGS	0
#define KS_SKIP_FLAGS	(FTRACE_OPS_FL_SAVE_REGS | FTRACE_OPS_FL_IPMODIFY)

/* They have the arguments, ip, sp and bp, which is all that a handler reads. */
static __always_inline struct pt_regs *ks_feed_regs(struct ftrace_regs *fregs, bool with_arguments)
{
	return (struct pt_regs *)fregs;
}

static __always_inline void ks_feed_commit(struct ftrace_regs *fregs, const struct pt_regs *regs)
{
}

/* A breakpoint's handler counts as an NMI, and those have a pool of their own. */
static __always_inline bool ks_feed_is_in_trap(void)
{
	return false;
}
#endif

static inline bool ks_feed_always_misses(const char *function)
{
	return false;
}

#endif /* _KS_ARCH_X86_H */
