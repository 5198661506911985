/* SPDX-License-Identifier: GPL-2.0 */
/* follow.h with ORC. */
#ifndef _KS_FOLLOW_STEPS_H
#define _KS_FOLLOW_STEPS_H

#include <linux/sched/task_stack.h>

#include "steps.h"
#include "x86.h"

struct ks_path_place {
	unsigned long base;
	unsigned long bp;
	unsigned long last;	/* the last word of the stack that @base is on */
};

static __always_inline bool ks_enter_task_stack(struct ks_path_place *at)
{
	unsigned long begin = (unsigned long)task_stack_page(current);

	at->last = begin + THREAD_SIZE - sizeof(long);
	return at->base - begin <= THREAD_SIZE - sizeof(long);
}

static __always_inline bool ks_enter_irq_stack(struct ks_path_place *at)
{
	unsigned long begin = (unsigned long)__this_cpu_read(ks_irq_stack.begin);
	unsigned long end = (unsigned long)__this_cpu_read(ks_irq_stack.end);

	at->last = end - sizeof(long);
	return at->base - begin < end - begin;
}

/* The base is a kernel address, so a sum that wraps is positive. */
static __always_inline bool ks_is_in_reach(const struct ks_path_place *at, unsigned long offset)
{
	return (long)(at->base + offset) <= (long)at->last;
}

/* Gives sp as it is after the check before @step, which is one that moves the base. */
static __always_inline unsigned long ks_end_frame(struct ks_path_place *at, const union ks_step *step)
{
	if (likely(step->saved_bp))
		at->bp = ks_stack_word(at->base + step->saved_bp - 1);
	return at->base + step->offset + sizeof(long);
}

/*
 * These three give false if the new base is lower than the walk would accept. The checks that
 * follow find out if it is too high.
 */

static __always_inline bool ks_move_to_bp(struct ks_path_place *at, const union ks_step *step)
{
	unsigned long sp = ks_end_frame(at, step);

	at->base = at->bp;
	return at->bp >= sp;
}

static __always_inline bool ks_move_by_link(struct ks_path_place *at, const union ks_step *step)
{
	unsigned long sp = ks_end_frame(at, step), left = at->last;
	unsigned long begin = (unsigned long)task_stack_page(current);

	if (sp > left)
		return false;
	at->base = ks_stack_word(sp);
	at->last = begin + THREAD_SIZE - sizeof(long);
	return at->base >= begin && at->last != left;
}

static __always_inline bool ks_move_aligned(struct ks_path_place *at, const union ks_step *step)
{
	unsigned long sp = ks_end_frame(at, step), bp = at->bp;

	if (bp < sp + step->below_bp || bp > at->last)
		return false;
	at->base = ks_stack_word(bp - step->below_bp) - sizeof(long);
	at->bp = ks_stack_word(bp);
	return at->base > bp;
}

static __always_inline bool ks_step_holds(const struct ks_path_place *at, const union ks_step *step)
{
	return ks_stack_word(at->base + step->offset) == (long)step->word;
}

/* Moves *@next to the first step that does not hold. Gives false if that lies beyond the stack. */
static __always_inline bool ks_run_checks(const struct ks_path_place *at, const union ks_step **next,
					  unsigned long reach)
{
	const union ks_step *step = *next;

	if (likely(ks_is_in_reach(at, reach))) {
		/* Four at a time. The last step of a path never holds. */
		for (;; step += 4) {
			OPTIMIZER_HIDE_VAR(step);
			if (!ks_step_holds(at, step))
				break;
			if (!ks_step_holds(at, step + 1)) {
				step += 1;
				break;
			}
			if (!ks_step_holds(at, step + 2)) {
				step += 2;
				break;
			}
			if (!ks_step_holds(at, step + 3)) {
				step += 3;
				break;
			}
		}
		*next = step;
		return true;
	}

	/* This path is too long for the stack, but one that branches off it may not be. */
	for (; ks_is_in_reach(at, step->offset); step++) {
		if (!ks_step_holds(at, step)) {
			*next = step;
			return true;
		}
	}
	return false;
}

static __always_inline struct ks_known_stack *
ks_paths_find(const struct ks_paths *paths, unsigned long key, const struct pt_regs *regs,
	      unsigned long last_slot, ks_saved_stack_fn saved_stack)
{
	struct ks_path_place at = { .base = regs->sp, .bp = regs->bp };
	const union ks_step *step;
	struct ks_path *path;
	unsigned long reach;

	if (unlikely(!ks_enter_task_stack(&at)) && !ks_enter_irq_stack(&at))
		return NULL;
	path = ks_paths_branch(paths, key, ks_stack_word(at.base));
	if (unlikely(!path))
		return NULL;

	step = ks_steps_of(path);
	reach = path->reach;
	for (;;) {
		if (unlikely(!ks_run_checks(&at, &step, reach)))
			return NULL;

		barrier(); /* or the checks would keep each place and word in a register */
		if (step->op == KS_OP_BP) {
			if (unlikely(!ks_move_to_bp(&at, step)))
				return NULL;
		} else if (step->op == KS_OP_DONE) {
			return ks_stack_at(step + 1);
		} else if (step->op == KS_OP_LINK) {
			if (unlikely(!ks_move_by_link(&at, step)))
				return NULL;
		} else if (step->op == KS_OP_ALIGNED) {
			if (unlikely(!ks_move_aligned(&at, step)))
				return NULL;
		} else if (step->op == KS_OP_CHECK) {
			path = ks_paths_branch(paths, (unsigned long)step, ks_stack_word(at.base + step->offset));
			if (unlikely(!path))
				return NULL;
			step = ks_steps_of(path);
			reach = path->reach;
			continue;
		} else {
			break;
		}
		reach = step++->reach;
	}

	return ks_stack_of_hooked(paths, (const void *)(step + 1), at.base + step->offset, last_slot,
				  saved_stack);
}

#endif /* _KS_FOLLOW_STEPS_H */
