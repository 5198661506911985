/* SPDX-License-Identifier: GPL-2.0 */
/* The probed calls that the current task is inside. */
#ifndef _KS_NESTING_H
#define _KS_NESTING_H

#include <linux/sched/task_stack.h>

#include "return.h"

extern const void *ks_kretprobe_tag;

void ks_nesting_learn(const struct kretprobe *rp);

/* Inside the guard. */
const struct ks_stack *ks_nesting_stack_at(unsigned long slot);
struct ks_stash *ks_nesting_in_outer(const struct ks_sink *sink, enum ks_context context);
struct ks_stash *ks_nesting_for_leaf(const struct ks_sink *sink, enum ks_context context);
struct ks_stash *ks_nesting_in_tree_of(struct task_struct *task, const struct ks_sink *sink);
void ks_nesting_charge_caller(const struct ks_stash *returning);
void ks_nesting_measure(struct ks_stash *stash, const struct ks_stash *outer);
void ks_nesting_place(struct ks_stash *stash, struct ks_stash *parent);

/*
 * Gives NULL for another tracer's instance, and for one whose probe has gone. A
 * probe and its spec are freed a grace period after that, so they outlast this handler.
 */
static __always_inline struct ks_stash *ks_own_stash(struct kretprobe_instance *ri)
{
	struct kretprobe *rp;

#ifdef CONFIG_KRETPROBE_ON_RETHOOK
	if (likely(rcu_access_pointer(ri->node.rethook->handler) == (const void *)ks_capture_rethook))
		return ks_stash_of(ri);
#endif
	rp = ks_compat_instance_owner(ri, READ_ONCE(ks_kretprobe_tag));
	return rp && rp->handler == ks_capture_return ? ks_stash_of(ri) : NULL;
}

static __always_inline bool ks_stash_belongs_to(const struct ks_stash *stash,
						const struct ks_sink *sink, enum ks_context context)
{
	return stash && stash->sink == sink && stash->epoch == sink->epoch &&
	       stash->who.context == context;
}

static __always_inline bool ks_stash_is_in_tree(const struct ks_stash *stash)
{
	return stash->branch.tree && !READ_ONCE(stash->branch.tree->abandoned);
}

/* The nearest open call that is in a tree, or NULL. @sp is that of the would-be callee. */
static __always_inline struct ks_stash *ks_nesting_in_tree(const struct ks_sink *sink,
							   enum ks_context context, unsigned long sp)
{
	struct kretprobe_instance *ri;

	/* An interrupt's first and last functions run before and after its context shows. */
	if (context == KS_CONTEXT_TASK && !object_is_on_stack((void *)sp))
		return NULL;

	ks_compat_for_each_instance(ri) {
		struct ks_stash *stash = ks_own_stash(ri);

		if (likely(ks_stash_belongs_to(stash, sink, context) && ks_stash_is_in_tree(stash)))
			return stash;
	}
	return NULL;
}

#endif /* _KS_NESTING_H */
