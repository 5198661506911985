// SPDX-License-Identifier: GPL-2.0

#include "nesting.h"

const void *ks_kretprobe_tag __read_mostly;

/**
 * ks_nesting_learn() - learn to tell a kretprobe's instance from other hooked returns
 * @rp: any kretprobe, just as it was registered
 *
 * Context: process context, before the first probe is enabled.
 */
void ks_nesting_learn(const struct kretprobe *rp)
{
	WRITE_ONCE(ks_kretprobe_tag, ks_compat_kretprobe_tag(rp));
}

/* The whole stack that was saved for the call whose return address is at @slot, or NULL. */
const struct ks_stack *ks_nesting_stack_at(unsigned long slot)
{
	struct kretprobe_instance *ri;

	ks_compat_for_each_instance(ri) {
		const struct ks_stash *stash;
		const struct ks_stack *stack;

		if (ks_compat_instance_frame(ri) != slot)
			continue;
		stash = ks_own_stash(ri);
		if (!stash || (stash->known && !ks_stash_is_current(stash)))
			continue;
		stack = ks_stash_stack(stash);
		if (stack->nr > 1 && !(stack->flags & KS_STACK_RELATIVE))
			return stack;
	}
	return NULL;
}

/* The nearest open call that has scope=outer or scope=inner, or NULL. */
struct ks_stash *ks_nesting_in_outer(const struct ks_sink *sink, enum ks_context context)
{
	struct kretprobe_instance *ri;

	ks_compat_for_each_instance(ri) {
		struct ks_stash *stash = ks_own_stash(ri);

		if (ks_stash_belongs_to(stash, sink, context) && stash->id &&
		    ks_scope_nests(stash->function->policy->settings.scope))
			return stash;
	}
	return NULL;
}

/* The nearest open call that has scope=outer; NULL if there is none, or a leaf is nearer. */
struct ks_stash *ks_nesting_for_leaf(const struct ks_sink *sink, enum ks_context context)
{
	struct kretprobe_instance *ri;

	ks_compat_for_each_instance(ri) {
		struct ks_stash *stash = ks_own_stash(ri);

		if (!ks_stash_belongs_to(stash, sink, context) || !stash->id)
			continue;
		if (ks_stash_is_outer(stash))
			return stash;
		if (stash->function->policy->settings.scope == KS_SCOPE_LEAF)
			break;
	}
	return NULL;
}

/* ks_nesting_in_tree() for a task that is being switched in or out, and so is in no interrupt. */
struct ks_stash *ks_nesting_in_tree_of(struct task_struct *task, const struct ks_sink *sink)
{
	struct kretprobe_instance *ri;

	ks_compat_for_each_instance_of(ri, task) {
		struct ks_stash *stash = ks_own_stash(ri);

		if (ks_stash_belongs_to(stash, sink, KS_CONTEXT_TASK) && ks_stash_is_in_tree(stash))
			return stash;
	}
	return NULL;
}

/* Takes the counted time of @returning out of the self time of the call that it ran in. */
void ks_nesting_charge_caller(const struct ks_stash *returning)
{
	struct kretprobe_instance *ri;

	ks_compat_for_each_instance(ri) {
		struct ks_stash *stash = ks_stash_of(ri) == returning ? NULL : ks_own_stash(ri);

		if (stash && stash->sink == returning->sink && stash->id) {
			stash->counted_ns += returning->counted_ns;
			return;
		}
	}
}

/* Numbers a call of scope=outer or scope=inner under @parent, which may be NULL. */
void ks_nesting_place(struct ks_stash *stash, struct ks_stash *parent)
{
	struct ks_rec_nesting *nesting = &stash->nesting;

	*nesting = (struct ks_rec_nesting){};
	if (!parent)
		return;

	nesting->parent_id = parent->id;
	if (stash->function->policy->settings.scope == KS_SCOPE_LEAF) {
		nesting->outer_id = parent->handover.outermost_id ?: parent->id;
		return;
	}
	if (ks_stash_is_outer(parent))
		nesting->outer_id = parent->id;
	else
		nesting->outer_id = parent->nesting.outer_id;
	if (ks_type_can_fail(stash->function->ret) &&
	    parent->function->policy->settings.scope != KS_SCOPE_ALLOCATE)
		nesting->ordinal = ++parent->nesting.children;
}

/* An outer call that ends in a jump leaves no frame, so the stack alone cannot show where it is. */
void ks_nesting_measure(struct ks_stash *stash, const struct ks_stash *outer)
{
	const struct ks_stack *own = ks_stash_stack(stash), *outside = ks_stash_stack(outer);

	stash->nesting.inner_frames = own->nr;
	if (!own->flags && !outside->flags && outside->nr && own->nr >= outside->nr)
		stash->nesting.inner_frames -= outside->nr - 1;
}
