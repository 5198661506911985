// SPDX-License-Identifier: GPL-2.0

#include <linux/stacktrace.h>

#include "clock.h"
#include "stack.h"
#include "symbols/history.h"
#include "verify.h"

#define EVENT_FRAMES	40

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
		.last_slot = parent ? parent->slot : 0,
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

/* For a tracepoint's probe: the id of the stack from the return address @first outwards, or 0. */
u32 ks_stack_save_here(const struct ks_sink *sink, unsigned long first)
{
	union {
		struct ks_stack stack;
		char room[sizeof(struct ks_stack) + EVENT_FRAMES * sizeof(long)];
	} saved = {};
	struct ks_stack *stack = &saved.stack;
	unsigned int all, end, start = 0;
	struct ks_stack_entry *entry;

	stack->generation = ks_history_generation();
	all = stack_trace_save(stack->frames, EVENT_FRAMES, 0);
	/* The task that an interrupt came upon has no part in the event. */
	end = filter_irq_stacks(stack->frames, all);
	while (start < end && stack->frames[start] != first)
		start++;
	if (start == end)
		return 0;

	stack->nr = end - start;
	stack->flags = end == EVENT_FRAMES ? KS_STACK_TRUNCATED : 0;
	memmove(stack->frames, stack->frames + start, stack->nr * sizeof(long));
	entry = ks_stack_table_intern(&sink->store->stacks, stack);
	return entry ? entry->id : 0;
}
