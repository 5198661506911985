// SPDX-License-Identifier: GPL-2.0

#include "clock.h"
#include "stack.h"
#include "symbols/history.h"
#include "verify.h"

/* The remembered stack is used only if it is the kernel's, which is in the stash. */
static void verify_path(struct ks_stash *stash, struct ks_known_stack *known)
{
	struct ks_verify_stats *stats = this_cpu_ptr(stash->function->policy->verify);

	stats->paths++;
	if (ks_stack_equal(&known->stack, &stash->walked))
		stash->known = known;
	else
		stats->mismatches++;
}

static void walk_with(enum ks_unwinder unwinder, struct ks_stash *stash, struct pt_regs *regs,
		      const struct ks_branch *parent)
{
	const struct ks_function *function = stash->function;
	struct ks_known_stack *known = NULL;
	struct ks_walk walk = {
		.stack = &stash->walked,
		.regs = regs,
		.saved_stack = ks_nesting_stack_at,
		.last_slot = parent ? parent->sp : 0,
		.last_caller = parent ? parent->caller : 0,
		.limit = function->policy->max_frames,
	};

	stash->known = NULL;
	stash->walked.generation = ks_history_generation();
	ks_unwind(&walk, function->addr, unwinder, function->policy->verify);

	if (unwinder == KS_UNWINDER_VERIFY)
		known = ks_stash_recall(stash, regs, parent);
	if (known)
		verify_path(stash, known);
	else if (unwinder != KS_UNWINDER_KERNEL)
		stash->known = ks_paths_learn(&stash->sink->store->paths,
					      ks_path_key(function, parent), &walk);
}

/* A call that there is no time to compare gets its stack as with unwinder=auto. */
static void verify_or_skip(struct ks_stash *stash, struct pt_regs *regs,
			   const struct ks_branch *parent)
{
	u64 start_ns = ks_clock_ns();

	if (ks_verify_has_time(start_ns)) {
		walk_with(KS_UNWINDER_VERIFY, stash, regs, parent);
		ks_verify_charge(start_ns, ks_clock_ns());
		return;
	}

	__this_cpu_inc(stash->function->policy->verify->uncompared);
	stash->known = ks_stash_recall(stash, regs, parent);
	if (!stash->known)
		walk_with(KS_UNWINDER_AUTO, stash, regs, parent);
}

void ks_stash_walk(struct ks_stash *stash, struct pt_regs *regs, const struct ks_branch *parent)
{
	enum ks_unwinder unwinder = stash->function->policy->settings.unwinder;

	if (unlikely(unwinder == KS_UNWINDER_VERIFY))
		verify_or_skip(stash, regs, parent);
	else
		walk_with(unwinder, stash, regs, parent);
}
