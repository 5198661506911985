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

/* Gives false if the new base is not where the walk would accept it. */
static __always_inline bool ks_move_base(struct ks_path_place *at, const union ks_step *step,
					 unsigned long last_checked)
{
	unsigned long sp = last_checked + sizeof(long), left = at->last;

	if (step->saved_bp)
		at->bp = ks_stack_word(at->base + step->saved_bp - 1);

	if (likely(step->op == KS_OP_BP)) {
		at->base = at->bp;
		return at->bp >= sp && at->bp <= at->last;
	}

	if (step->op == KS_OP_LINK) {
		if (sp > left)
			return false;
		at->base = ks_stack_word(sp);
		return ks_enter_task_stack(at) && at->last != left;
	}

	if (at->bp < sp + step->below_bp || at->bp > at->last)
		return false;
	at->base = ks_stack_word(at->bp - step->below_bp) - sizeof(long);
	if (at->base <= at->bp || at->base > at->last)
		return false;
	at->bp = ks_stack_word(at->bp);
	return true;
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

	if (likely(at->base + reach <= at->last)) {
		/* Two at a time. The last step of a path never holds. */
		for (;; step += 2) {
			OPTIMIZER_HIDE_VAR(step);
			if (!ks_step_holds(at, step))
				break;
			if (!ks_step_holds(at, step + 1)) {
				step++;
				break;
			}
		}
		*next = step;
		return true;
	}

	/* This path is too long for the stack, but one that branches off it may not be. */
	for (; at->base + step->offset <= at->last; step++) {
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
	unsigned long slot, reach;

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
		if (step->op == KS_OP_DONE)
			return ks_stack_at(step + 1);

		barrier(); /* or the checks would keep each place and word in a register */
		slot = at.base + step->offset;
		if (step->op > KS_OP_HOOKED) {
			if (unlikely(!ks_move_base(&at, step, slot)))
				return NULL;
			reach = step++->reach;
			continue;
		}
		if (step->op == KS_OP_HOOKED)
			break;

		path = ks_paths_branch(paths, (unsigned long)step, ks_stack_word(slot));
		if (unlikely(!path))
			return NULL;
		step = ks_steps_of(path);
		reach = path->reach;
	}

	return ks_stack_of_hooked(paths, (const void *)(step + 1), slot, last_slot, saved_stack);
}

#endif /* _KS_FOLLOW_STEPS_H */
