/* SPDX-License-Identifier: GPL-2.0 */
/* What the fast walks take from the kernel's, and x86's part of chain.h. */
#ifndef _KS_UNWIND_X86_H
#define _KS_UNWIND_X86_H

#include <linux/percpu.h>
#include <asm/unwind.h>

#include "unwind.h"

/* The IRQ stack's bounds are not exported. They are zero until a walk has started there. */
DECLARE_PER_CPU(struct stack_info, ks_irq_stack);

void ks_walk_start(const struct ks_walk *walk, struct unwind_state *state);
bool ks_walk_take_frame(struct ks_walk *walk, struct unwind_state *state);

#ifdef _KS_CHAIN_H

static __always_inline unsigned long ks_chain_address(unsigned long saved)
{
	return saved;
}

static __always_inline bool ks_chain_is_text(unsigned long ip)
{
	return ip >= __START_KERNEL_map;
}

static __always_inline struct ks_chain ks_chain_begin(const struct pt_regs *regs)
{
	return (struct ks_chain){
		.at = (const struct ks_record *)(regs->sp - sizeof(long)),
		.next = (const struct ks_record *)regs->bp,
		.ip = ks_stack_word(regs->sp),
	};
}

static __always_inline const void *ks_chain_irq_end(const struct ks_record *record)
{
	const void *begin = __this_cpu_read(ks_irq_stack.begin), *end = __this_cpu_read(ks_irq_stack.end);

	return (const void *)record >= begin && (const void *)(record + 1) <= end ? end : NULL;
}

static __always_inline unsigned long ks_chain_slot(const struct ks_chain *chain)
{
	return (unsigned long)&chain->at->ip;
}

static __always_inline bool ks_chain_is_over(const struct ks_chain *chain)
{
	return chain->at == (const struct ks_record *)task_pt_regs(current) - 1;
}

/* A hook is always on the stack, and the frames of interrupts are left to the kernel. */
static inline bool ks_walk_ends_in_parent(const struct ks_walk *walk, const struct ks_chain *chain)
{
	return false;
}

#define ks_chain_step_across(chain, exact)	((void)(exact), ks_chain_step(chain))

#endif /* _KS_CHAIN_H */

#endif /* _KS_UNWIND_X86_H */
