/* SPDX-License-Identifier: GPL-2.0 */
/* arm64's part of chain.h. */
#ifndef _KS_UNWIND_ARM64_H
#define _KS_UNWIND_ARM64_H

#include "arch/arch.h"

/* Pointer authentication keeps its code in upper bits, which all kernel text has set. */
static __always_inline unsigned long ks_chain_address(unsigned long saved)
{
	return saved | GENMASK(BITS_PER_LONG - 1, VA_BITS_MIN);
}

static __always_inline bool ks_chain_is_text(unsigned long ip)
{
	return ip >= MODULES_VADDR;
}

static __always_inline struct ks_chain ks_chain_begin(const struct pt_regs *regs)
{
	return (struct ks_chain){
		.at = (const struct ks_record *)regs->sp - 1,
		.next = (const struct ks_record *)regs->regs[KS_FP],
		.ip = regs->regs[KS_LR],
	};
}

/* Its address is not exported, but a mapped stack begins at a multiple of twice its size. */
static __always_inline const void *ks_chain_irq_end(const void *addr)
{
	unsigned long begin = round_down((unsigned long)addr, THREAD_ALIGN);

	if (!IS_ENABLED(CONFIG_VMAP_STACK) || (unsigned long)addr - begin >= IRQ_STACK_SIZE)
		return NULL;
	return (const void *)begin + IRQ_STACK_SIZE;
}

static __always_inline unsigned long ks_chain_slot(const struct ks_chain *chain)
{
	return (unsigned long)chain->next;
}

static __always_inline bool ks_chain_is_over(const struct ks_chain *chain)
{
	return chain->next == (const void *)&task_pt_regs(current)->stackframe;
}

/* A function that an exception finds with no record of its own has its hook only in a register. */
static inline bool ks_walk_ends_in_parent(const struct ks_walk *walk, const struct ks_chain *chain)
{
	return walk->last_slot && ks_chain_slot(chain) == walk->last_slot;
}

bool ks_chain_step_across(struct ks_chain *chain, bool *exact);

#endif /* _KS_UNWIND_ARM64_H */
