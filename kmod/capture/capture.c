// SPDX-License-Identifier: GPL-2.0
/*
 * What happens at a call's entry. The handlers run in any context up to NMI, under whatever
 * locks the probed code holds. So they never sleep, allocate, lock or wake a task.
 */

#include <linux/sched/signal.h>

#include "capture.h"
#include "events.h"
#include "fault.h"
#include "filter.h"
#include "handover.h"
#include "link.h"
#include "process.h"
#include "stack.h"
#include "stash.h"
#include "user.h"
#include "watch.h"
#include "where.h"

DEFINE_PER_CPU(union ks_guard, ks_guard);
DEFINE_PER_CPU(u64, ks_last_call_id);

/**
 * ks_capture_init() - give each CPU its own ids for calls
 *
 * Context: module init.
 */
void ks_capture_init(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(ks_last_call_id, cpu) = cpu;
}

/**
 * ks_capture_turn_away() - count a call that could not enter the guard
 * @function: what was called
 *
 * A handler's own calls are no part of what is being traced, so they are not a loss.
 *
 * Context: any, with preemption off.
 */
void ks_capture_turn_away(struct ks_function *function)
{
	if (ks_guard_is_own_call())
		ks_count(function, KS_CALLS_REJECTED);
	else
		ks_count(function, KS_CALLS_MISSED_NESTED);
}

static __always_inline bool task_is_wanted(const struct ks_policy *policy)
{
	const struct pid *reader = READ_ONCE(policy->sink->reader);

	/* At the end of its exit a task has no tgid either. */
	if (unlikely(task_tgid(current) == reader) && reader && in_task() && !policy->settings.self)
		return false;
	return !policy->filter || ks_filter_keeps(policy->filter, current);
}

/* All that ks_capture_admit() asks of a plain function's call, but it counts nothing. */
bool ks_capture_task_is_wanted(const struct ks_policy *policy)
{
	return task_is_wanted(policy);
}

static __always_inline enum ks_context context_of_call(const struct ks_policy *policy)
{
	if (unlikely(ks_settings_take_library(&policy->settings)))
		return ks_handover_library_context();
	return ks_current_context();
}

static __always_inline bool is_wanted(struct ks_arrival *arrival, struct pt_regs *regs)
{
	const struct ks_policy *policy = arrival->function->policy;
	enum ks_scope scope = policy->settings.scope;

	if (likely(scope == KS_SCOPE_ANY))
		return task_is_wanted(policy);

	if (scope == KS_SCOPE_RELEASE) {
		ks_watch_release(arrival->function, regs);
		return false;
	}

	if (scope == KS_SCOPE_LEAF) {
		arrival->parent = ks_nesting_for_leaf(policy->sink, context_of_call(policy));
		return arrival->parent;
	}

	if (ks_scope_is_in_trees(scope))
		arrival->parent = ks_nesting_in_tree(policy->sink, ks_current_context(),
						     kernel_stack_pointer(regs));
	else
		arrival->parent = ks_nesting_in_outer(policy->sink, context_of_call(policy));

	if (scope == KS_SCOPE_INNER)
		return arrival->parent;
	if (scope == KS_SCOPE_CALLEE)
		return arrival->parent || ks_taker_admit(arrival->function, regs);
	/* What one allocator asks of another is its own business. */
	if (scope == KS_SCOPE_ALLOCATE)
		return arrival->parent &&
		       (ks_stash_is_outer(arrival->parent) || ks_stash_is_helper(arrival->parent));
	if (ks_scope_is_helper(scope))
		return ks_handover_admit(arrival->parent, regs);
	return task_is_wanted(policy);
}

/* A root that is called inside another is a callee, and those have no conditions. */
static __always_inline bool may_meet_condition(struct ks_arrival arrival, struct pt_regs *regs)
{
	return likely(!arrival.function->plan.has_condition) || ks_arrival_joins_tree(arrival) ||
	       ks_where_admit(arrival.function, regs);
}

/**
 * ks_capture_admit() - apply the filters that need no instance
 * @arrival: the result, for ks_capture_entry() or ks_capture_no_instance()
 * @function: what is being called; its sink is running
 * @regs: at its entry
 *
 * Context: inside the guard.
 * Return: false if the call is rejected, and then it has been counted.
 */
bool ks_capture_admit(struct ks_arrival *arrival, struct ks_function *function,
		      struct pt_regs *regs)
{
	*arrival = (struct ks_arrival){ function };
	if (is_wanted(arrival, regs) && may_meet_condition(*arrival, regs))
		return true;

	ks_count(function, KS_CALLS_REJECTED);
	return false;
}

/**
 * ks_capture_in_trap() - count a call whose return cannot be hooked, by ks_feed_is_in_trap()
 * @function: what is being called; its sink is running
 * @regs: at its entry
 *
 * No condition, link or release is looked at, since a fault of their reads could be fatal here.
 *
 * Context: inside the guard.
 */
void ks_capture_in_trap(struct ks_function *function, struct pt_regs *regs)
{
	enum ks_scope scope = function->policy->settings.scope;
	struct ks_arrival arrival = { function };

	/* Like an interrupt, a trap's handler is no part of the call that it runs in. */
	if (scope == KS_SCOPE_RELEASE || (scope != KS_SCOPE_CALLEE && is_wanted(&arrival, regs) && !arrival.parent))
		ks_count(function, KS_CALLS_MISSED_NESTED);
	else
		ks_count(function, KS_CALLS_REJECTED);
}

/**
 * ks_capture_no_instance() - count an admitted call for which the pool was empty
 * @arrival: the call
 * @regs: at its entry
 *
 * Context: inside the guard.
 */
void ks_capture_no_instance(struct ks_arrival arrival, struct pt_regs *regs)
{
	ks_count(arrival.function, KS_CALLS_MISSED_POOL);
	if (ks_arrival_joins_tree(arrival)) {
		arrival.parent->branch.lost++;
		ks_link_skip(arrival.function, regs);
	}
}

static __always_inline bool enter_call(struct ks_stash *stash, struct ks_stash *parent,
				       struct pt_regs *regs)
{
	struct ks_function *function = stash->function;
	const struct ks_settings *settings = &function->policy->settings;
	u64 id;

	stash->branch.tree = NULL;
	if (unlikely(function->policy->has_nesting)) {
		stash->flags = KS_CALL_NESTING;
		if (settings->scope == KS_SCOPE_LEAF && ks_handover_admit(parent, regs))
			stash->flags |= KS_CALL_DIRECT;
		ks_nesting_place(stash, parent);
		ks_handover_enter(stash, parent, regs);
	}

	ks_stash_save_stack(stash, regs, NULL);
	if (unlikely(ks_stash_stack(stash)->flags & KS_STACK_TRUNCATED) &&
	    settings->depth == KS_DEPTH_FULL) {
		ks_count(function, KS_CALLS_MISSED_DEPTH);
		return false;
	}

	ks_count(function, KS_CALLS_ENTERED);
	id = ks_stash_start_call(stash);
	if (stash->sink->pid_ns)
		ks_process_describe(&stash->who, stash->sink, stash->who.context);
	if (function->args_room) {
		stash->args_size = ks_args_save(stash, regs, ks_stash_args(stash));
		if (function->plan.has_condition)
			ks_where_save(stash);
	}
	if (unlikely(settings->scope == KS_SCOPE_ALLOCATE))
		ks_nesting_measure(stash, parent);
	if (unlikely(settings->scope == KS_SCOPE_ROOT))
		ks_tree_open(stash, regs);
	if (unlikely(settings->user_kb))
		ks_user_note_caller(stash);
	if (unlikely(settings->fail))
		stash->flags |= ks_fault_consider(stash, regs);

	if (trace_kretstack_entry_enabled() && stash->sink->fires_events)
		ks_events_entry(stash, id);

	ks_stash_open(stash, id);
	return true;
}

/* ks_capture_entry() for any call that is not a callee in a tree. */
enum ks_hooking ks_capture_any(struct ks_stash *stash, struct pt_regs *regs,
			       struct ks_arrival arrival)
{
	/* The last call may have been a root that ended where no handler could run. */
	if (unlikely(stash->tree.first))
		ks_tree_discard(stash);

	ks_stash_claim(stash, arrival.function, context_of_call(arrival.function->policy));
	if (unlikely(arrival.function->policy->settings.scope == KS_SCOPE_CALLEE))
		return ks_taker_enter(stash, regs);
	return enter_call(stash, arrival.parent, regs) ? KS_HOOK_RETURN : KS_SKIP_RETURN;
}
