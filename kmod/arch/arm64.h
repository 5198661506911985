/* SPDX-License-Identifier: GPL-2.0 */
/* arm64's part of arch.h, which says what each thing is for. */
#ifndef _KS_ARCH_ARM64_H
#define _KS_ARCH_ARM64_H

#include <linux/atomic.h>
#include <linux/percpu.h>
#include <asm/arch_timer.h>
#include <asm/brk-imm.h>
#include <asm/sysreg.h>

#define KS_NR_REGS		32
#define KS_PATCH_SIZE		4
#define KS_FUNCTION_STEP	8

#define KS_NR_ARGUMENT_REGS	8
#define KS_FP			29
#define KS_LR			30

/* __this_cpu_read() would find this CPU's offset again for each member. */
#define ks_cpu_member(variable, member)	(raw_cpu_ptr(&(variable))->member)
#define ks_cpu_set_member(variable, member, value)	(ks_cpu_member(variable, member) = (value))

static __always_inline u64 ks_cycles(void)
{
	isb();
	return read_sysreg(cntvct_el0);
}

/* From Armv8.6 on it counts nanoseconds. Older counters are too coarse, and some have errata. */
static inline u32 ks_cycles_khz(void)
{
	return arch_timer_get_cntfrq() >= NSEC_PER_SEC ? arch_timer_get_cntfrq() / MSEC_PER_SEC : 0;
}

static __always_inline unsigned long ks_return_value(const struct pt_regs *regs)
{
	return regs->regs[0];
}

static inline void ks_registers_save(__u64 *to, const struct pt_regs *regs)
{
	memcpy(to, regs->regs, sizeof(regs->regs));
	to[KS_NR_REGS - 1] = regs->sp;
}

/* No function has signed it yet. */
static __always_inline unsigned long ks_return_address(const struct pt_regs *regs)
{
	return regs->regs[KS_LR];
}

/* It is the caller's frame record, to which the function's own will point. */
static __always_inline unsigned long ks_return_slot(const struct pt_regs *regs)
{
	return regs->regs[KS_FP];
}

static inline u64 ks_trap_flags(const struct pt_regs *regs)
{
	return regs->pstate;
}

/* Inside the guard. */
static inline bool ks_is_constant(unsigned long addr)
{
	u64 saved, result;

	if (addr < MODULES_VADDR)
		return false;
	/* The register may hold a result that a KVM guest, or interrupted code, has yet to read. */
	saved = read_sysreg_par();
	asm volatile("at s1e1w, %0" : : "r" (addr));
	isb();
	result = read_sysreg_par();
	write_sysreg(saved, par_el1);
	return result & SYS_PAR_EL1_F;
}

static inline bool ks_user_is_64_bit(struct pt_regs *regs)
{
	return !compat_user_mode(regs);
}

static inline unsigned long ks_user_thread_pointer(void)
{
	return current->thread.uw.tp_value;
}

/*
 * this_cpu_inc() is an atomic addition here too, but with preemption off. A task that moves
 * meanwhile only adds to its last CPU's copy.
 */
#define ks_count_anywhere(counter)	arch_atomic64_add(1, (atomic64_t *)raw_cpu_ptr(&(counter)))

#if defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define KS_CAN_SHARE
#define KS_FEED_FLAGS	0

DECLARE_PER_CPU(struct pt_regs, ks_fed_regs);

/* Inside the guard. It fills in only what the handlers and kprobes read. */
static __always_inline struct pt_regs *ks_feed_regs(struct ftrace_regs *fregs, bool with_arguments)
{
	struct pt_regs *regs = raw_cpu_ptr(&ks_fed_regs);

	if (with_arguments)
		__builtin_memcpy(regs->regs, ks_compat_ftrace_regs(fregs)->regs,
				 KS_NR_ARGUMENT_REGS * sizeof(*regs->regs));
	regs->regs[KS_FP] = ks_compat_ftrace_regs(fregs)->fp;
	regs->regs[KS_LR] = ks_compat_ftrace_regs(fregs)->lr;
	regs->sp = ks_compat_ftrace_regs(fregs)->sp;
	regs->pc = ks_compat_ftrace_regs(fregs)->pc;
	return regs;
}

static __always_inline void ks_feed_commit(struct ftrace_regs *fregs, const struct pt_regs *regs)
{
	ks_compat_ftrace_regs(fregs)->lr = regs->regs[KS_LR];
	ks_compat_ftrace_regs(fregs)->pc = regs->pc;
}
#elif defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS)
#define KS_CAN_SHARE
#define KS_FEED_FLAGS	FTRACE_OPS_FL_SAVE_REGS

static __always_inline struct pt_regs *ks_feed_regs(struct ftrace_regs *fregs, bool with_arguments)
{
	return arch_ftrace_get_regs(fregs);
}

static __always_inline void ks_feed_commit(struct ftrace_regs *fregs, const struct pt_regs *regs)
{
}
#endif

#define KS_SKIP_FLAGS	(KS_FEED_FLAGS | FTRACE_OPS_FL_IPMODIFY)
#ifdef KRETPROBES_BRK_IMM
#define KS_RETURNS_TRAP	true
#else
#define KS_RETURNS_TRAP	false
#endif

/*
 * A kprobe is a breakpoint, and from 6.9 on so is a hooked return. Their handlers run with debug
 * exceptions masked, and a return that was hooked inside one would end its kprobe for it.
 */
static __always_inline bool ks_feed_is_in_trap(void)
{
	return read_sysreg(daif) & PSR_D_BIT;
}

bool ks_feed_always_misses(const char *function);

#endif /* _KS_ARCH_ARM64_H */
