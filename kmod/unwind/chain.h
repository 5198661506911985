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

static __always_inline void ks_chain_move(struct ks_chain *chain)
{
	chain->at = chain->next;
	chain->ip = ks_chain_address(ks_stack_word((unsigned long)&chain->at->ip));
	chain->next = (const struct ks_record *)ks_stack_word((unsigned long)&chain->at->next);
}

/* Moves to the next record, if that leads from another stack to the task's. */
static __always_inline bool ks_chain_enter_task(struct ks_chain *chain)
{
	if (chain->last == ks_last_task_record() || !ks_is_task_record(chain->next))
		return false;
	chain->last = ks_last_task_record();
	ks_chain_move(chain);
	return true;
}

/* Likewise, or if it is further up this stack. */
static __always_inline bool ks_chain_step(struct ks_chain *chain)
{
	/* On x86 an odd one points to the registers that an interrupt has saved. */
	if (unlikely(!IS_ALIGNED((unsigned long)chain->next, sizeof(long))))
		return false;
	if (unlikely(chain->next <= chain->at || chain->next > chain->last))
		return ks_chain_enter_task(chain);
	ks_chain_move(chain);
	return true;
}

/*
 * Moves on while the records lie on this stack, from @first up, and have the addresses at @step.
 * A path has an end and rules out a stray pointer, so only a safe read matters here.
 * Gives true if it stopped at another address, which is @ip.
 */
static __always_inline bool ks_chain_match(struct ks_chain *chain, const struct ks_record *first,
					   const unsigned long **step)
{
	unsigned long room = (unsigned long)chain->last - (unsigned long)first;

	for (; likely((unsigned long)chain->next - (unsigned long)first <= room); ++*step) {
		ks_chain_move(chain);
		if (unlikely(chain->ip != **step))
			return true;
	}
	return false;
}

/* Gives what follows @mark, at @step or in a branch from @key; or NULL. @step is NULL before the first. */
static __always_inline const void *ks_paths_end(const struct ks_paths *paths, unsigned long key,
						const unsigned long *step, unsigned long mark)
{
	const struct ks_path *path;

	if (likely(step && *step == mark))
		return step + 1;
	path = ks_paths_branch(paths, key, mark);
	return path ? path->words : NULL;
}

/* See follow.h. */
static __always_inline struct ks_known_stack *
ks_paths_find(const struct ks_paths *paths, unsigned long key, const struct pt_regs *regs,
	      unsigned long last_slot, ks_saved_stack_fn saved_stack)
{
	const unsigned long *step = NULL;
	const struct ks_record *first;
	const struct ks_path *path;
	struct ks_chain chain;
	const void *end;

	if (unlikely(!ks_chain_start(&chain, regs)))
		return NULL;

	for (first = chain.at; !ks_is_trampoline(chain.ip); key = (unsigned long)step) {
		path = ks_paths_branch(paths, key, chain.ip);
		if (unlikely(!path))
			return NULL;

		for (step = path->words; !ks_chain_match(&chain, first, &step); step++) {
			if (likely(ks_chain_is_over(&chain))) {
				end = ks_paths_end(paths, (unsigned long)step, step, KS_CHAIN_ENDS);
				return end ? ks_stack_at(end) : NULL;
			}
			if (!ks_chain_enter_task(&chain))
				return NULL;
			first = chain.at;
			if (chain.ip != *step)
				break;
		}
	}
	end = ks_paths_end(paths, key, step, KS_CHAIN_HOOKED);
	return end ? ks_stack_of_hooked(paths, end, ks_chain_slot(&chain), last_slot, saved_stack) : NULL;
}

#endif /* _KS_CHAIN_H */
