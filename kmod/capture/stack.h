/* SPDX-License-Identifier: GPL-2.0 */
/* Gives a call its stack: a remembered one if its path is known, or else by walking. */
#ifndef _KS_CAPTURE_STACK_H
#define _KS_CAPTURE_STACK_H

#include "nesting.h"
#include "unwind/follow.h"

/* Inside the guard. @parent is NULL unless the call is a callee in a tree. */
void ks_stash_walk(struct ks_stash *stash, struct pt_regs *regs, const struct ks_branch *parent);

u32 ks_stack_save_here(const struct ks_sink *sink, unsigned long first);

/* A callee's stack ends at its parent's, so its paths are not those of the function's others. */
static __always_inline unsigned long ks_path_key(const struct ks_function *function, bool callee)
{
	return function->serial + callee;
}

static __always_inline struct ks_known_stack *ks_stash_recall(const struct ks_stash *stash,
							      struct pt_regs *regs,
							      const struct ks_branch *parent)
{
	return ks_paths_find(&stash->sink->store->paths, ks_path_key(stash->function, parent), regs,
			     parent ? parent->slot : 0, ks_nesting_stack_at);
}

static __always_inline void ks_stash_save_stack(struct ks_stash *stash, struct pt_regs *regs,
						const struct ks_branch *parent)
{
	if (likely(stash->function->policy->settings.unwinder == KS_UNWINDER_AUTO)) {
		stash->known = ks_stash_recall(stash, regs, parent);
		if (likely(stash->known))
			return;
	}
	ks_stash_walk(stash, regs, parent);
}

#endif /* _KS_CAPTURE_STACK_H */
