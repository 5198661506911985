/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stack that is a chain of frame records, as on arm64 and with x86's frame pointers.
 *
 * A remembered path is the list of its return addresses. Paths that begin alike form a tree:
 * where another address is found, the step and that address are the key of the path that goes on.
 */
#ifndef _KS_CHAIN_H
#define _KS_CHAIN_H

#include <linux/sched/task_stack.h>

#include "path_table.h"

struct ks_record {
	const struct ks_record *next;
	unsigned long ip;
};

/* A place in the chain, with what the record there holds. */
struct ks_chain {
	const struct ks_record *at;	/* the first is only imagined, just below sp */
	const struct ks_record *next;
	unsigned long ip;
	const struct ks_record *last;	/* the highest that the stack of @at can have */
};

/*
 * Each of these has:
 * ks_chain_begin()	the chain at a function's entry, but for @last
 * ks_chain_irq_end()	the end of the interrupt stack that an address is on, or NULL
 * ks_chain_address()	a record's return address as the unwinder gives it
 * ks_chain_is_text()	whether that can be an address of the kernel's code
 * ks_chain_slot()	ks_return_slot() of the call that returns to @ip
 * ks_chain_is_over()	whether the chain ends here as it should
 * ks_chain_step_across()	ks_chain_step(), which may also know its way across an exception
 * ks_walk_ends_in_parent()	whether a relative walk is over, though it has met no hook
 */
#ifdef CONFIG_X86_64
#include "x86.h"
#else
#include "arm64.h"
#endif

/* The last step of a path. No address is like these. */
#define KS_CHAIN_ENDS	0x5a5a000000000001UL	/* its struct ks_known_stack follows */
#define KS_CHAIN_HOOKED	0x5a5a000000000002UL	/* a struct ks_hooked_end follows */

static __always_inline const struct ks_record *ks_last_task_record(void)
{
	return (const struct ks_record *)task_pt_regs(current) - 1;
}

static __always_inline bool ks_is_task_record(const struct ks_record *record)
{
	return (const void *)record >= task_stack_page(current) && record <= ks_last_task_record();
}

/* Gives false if the function runs on a stack whose bounds are not known. */
static __always_inline bool ks_chain_start(struct ks_chain *chain, const struct pt_regs *regs)
{
	const struct ks_record *end;

	*chain = ks_chain_begin(regs);
	chain->last = ks_last_task_record();
	if (likely(ks_is_task_record(chain->at)))
		return true;
	end = ks_chain_irq_end(chain->at);
	if (end)
		chain->last = end - 1;
	return end;
}

/* Moves to the next record, if that is further up this stack, or leads from another to the task's. */
static __always_inline bool ks_chain_step(struct ks_chain *chain)
{
	const struct ks_record *next = chain->next;

	/* On x86 an odd one points to the registers that an interrupt has saved. */
	if (unlikely(!IS_ALIGNED((unsigned long)next, sizeof(long))))
		return false;
	if (unlikely(next <= chain->at || next > chain->last)) {
		if (chain->last == ks_last_task_record() || !ks_is_task_record(next))
			return false;
		chain->last = ks_last_task_record();
	}
	chain->at = next;
	chain->next = (const struct ks_record *)ks_stack_word((unsigned long)&next->next);
	chain->ip = ks_chain_address(ks_stack_word((unsigned long)&next->ip));
	return true;
}

/* See follow.h. */
static __always_inline struct ks_known_stack *
ks_paths_find(const struct ks_paths *paths, unsigned long key, const struct pt_regs *regs,
	      unsigned long last_slot, ks_saved_stack_fn saved_stack)
{
	const unsigned long *step = NULL;
	struct ks_chain chain;
	struct ks_path *path;
	unsigned long word;

	if (unlikely(!ks_chain_start(&chain, regs)))
		return NULL;

	for (word = chain.ip;; key = (unsigned long)step) {
		if (ks_is_trampoline(word))
			word = KS_CHAIN_HOOKED;
		if (step && *step == word) {
			step++;
		} else {
			path = ks_paths_branch(paths, key, word);
			if (unlikely(!path))
				return NULL;
			step = path->words;
		}
		if (word == KS_CHAIN_ENDS)
			return ks_stack_at(step);
		if (word == KS_CHAIN_HOOKED)
			return ks_stack_of_hooked(paths, (const void *)step, ks_chain_slot(&chain), last_slot,
						  saved_stack);

		for (;; step++) {
			if (!ks_chain_step(&chain)) {
				if (unlikely(!ks_chain_is_over(&chain)))
					return NULL;
				word = KS_CHAIN_ENDS;
				break;
			}
			word = chain.ip;
			if (word != *step)
				break;
		}
	}
}

#endif /* _KS_CHAIN_H */
