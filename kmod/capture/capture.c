// SPDX-License-Identifier: GPL-2.0
/*
 * The handlers run in any context up to NMI, under whatever locks the probed code
 * holds. So they never sleep, allocate, lock or wake a task.
 */

#include <linux/sched/signal.h>

#include "capture.h"
#include "emit.h"
#include "events.h"
#include "filter.h"
#include "nesting.h"
#include "plain.h"
#include "tree.h"
#include "user.h"
#include "watch.h"
#include "where.h"

DEFINE_PER_CPU(unsigned int, ks_guard_holder);
DEFINE_PER_CPU(u64, ks_last_call_id);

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
		this_cpu_inc(function->counters->rejected);
	else
		atomic64_inc(&function->missed_nested);
}

static __always_inline bool is_wanted(struct ks_arrival *arrival, struct pt_regs *regs)
{
	const struct ks_policy *policy = arrival->function->policy;
	enum ks_scope scope = policy->settings.scope;

	if (likely(scope == KS_SCOPE_ANY))
		return ks_task_is_wanted(policy);

	if (scope == KS_SCOPE_RELEASE) {
		ks_watch_release(arrival->function, regs);
		return false;
	}

	if (ks_scope_is_in_trees(scope))
		arrival->parent = ks_nesting_in_tree(policy->sink, ks_current_context(),
						     kernel_stack_pointer(regs));
	else
		arrival->parent = ks_nesting_in_outer(policy->sink, ks_current_context());

	if (scope == KS_SCOPE_INNER || scope == KS_SCOPE_CALLEE)
		return arrival->parent;
	/* What one allocator asks of another is its own business. */
	if (scope == KS_SCOPE_ALLOCATE)
		return arrival->parent && ks_stash_is_outer(arrival->parent);
	return ks_task_is_wanted(policy);
}

static __always_inline bool joins_tree(const struct ks_arrival *arrival)
{
	return arrival->parent && arrival->parent->branch.tree;
}

/* A root that is called inside another is a callee, and those have no conditions. */
static __always_inline bool may_meet_condition(const struct ks_arrival *arrival, struct pt_regs *regs)
{
	return likely(!arrival->function->plan.has_condition) || joins_tree(arrival) ||
	       ks_where_admit(arrival->function, regs);
}

/* ks_capture_admit() for a function that is not plain. It counts nothing. */
bool ks_capture_admit_any(struct ks_arrival *arrival, struct pt_regs *regs)
{
	return is_wanted(arrival, regs) && may_meet_condition(arrival, regs);
}

/**
 * ks_capture_no_instance() - count an admitted call for which the pool was empty
 * @arrival: the call
 *
 * Context: inside the guard.
 */
void ks_capture_no_instance(const struct ks_arrival *arrival)
{
	atomic64_inc(&arrival->function->missed_pool);
	if (joins_tree(arrival))
		arrival->parent->branch.lost++;
}

/* A callee needs no id or task, and only the frames up to its parent's. */
static __always_inline bool enter_callee(struct ks_stash *stash, struct ks_branch *parent,
					 struct pt_regs *regs)
{
	struct ks_function *function = stash->function;

	__this_cpu_inc(function->counters->entered);
	ks_stash_save_stack(stash, regs, parent);
	if (likely(ks_tree_enter(stash, parent, regs)))
		return true;

	smp_wmb(); /* pairs with ks_function_stats() */
	atomic64_inc(&function->dropped);
	return false;
}

static __always_inline bool enter_call(struct ks_stash *stash, const struct ks_arrival *arrival,
				       struct pt_regs *regs)
{
	struct ks_function *function = stash->function;
	const struct ks_settings *settings = &function->policy->settings;
	u64 id;

	stash->branch.tree = NULL;
	if (unlikely(ks_scope_nests(settings->scope)))
		ks_nesting_place(stash, arrival->parent);

	ks_stash_save_stack(stash, regs, NULL);
	if (unlikely(ks_stash_stack(stash)->flags & KS_STACK_TRUNCATED) &&
	    settings->depth == KS_DEPTH_FULL) {
		atomic64_inc(&function->missed_depth);
		return false;
	}

	__this_cpu_inc(function->counters->entered);
	id = ks_stash_start_call(stash);
	if (stash->sink->pid_ns) {
		stash->who.pid = pid_nr_ns(task_tgid(current), stash->sink->pid_ns);
		stash->who.tid = pid_nr_ns(task_pid(current), stash->sink->pid_ns);
	}
	if (function->args_room) {
		stash->args_size = ks_args_save(&function->plan, regs, ks_stash_args(stash));
		if (function->plan.has_condition)
			ks_where_save(stash);
	}
	if (unlikely(settings->scope == KS_SCOPE_ALLOCATE))
		ks_nesting_measure(stash, arrival->parent);
	if (unlikely(settings->scope == KS_SCOPE_ROOT))
		ks_tree_open(stash, regs);
	if (unlikely(settings->user_kb))
		ks_user_note_caller(stash);

	if (trace_kretstack_entry_enabled() && stash->sink->fires_events)
		ks_events_entry(stash, id);

	ks_stash_open(stash, id);
	return true;
}

static noinline bool enter_any(const struct ks_arrival *arrival, struct ks_stash *stash,
			       struct pt_regs *regs)
{
	/* The last call may have been a root whose task died. */
	if (unlikely(stash->tree.first))
		ks_tree_discard(stash);

	ks_stash_claim(stash, arrival->function, ks_current_context());
	if (joins_tree(arrival))
		return enter_callee(stash, &arrival->parent->branch, regs);
	return enter_call(stash, arrival, regs);
}

/**
 * ks_capture_entry() - save a call in its instance
 * @arrival: the call
 * @stash: the instance's data: as the last call left it, or with a zeroed head
 * @regs: at the function's entry
 *
 * Context: inside the guard.
 * Return: true if the return is to be hooked.
 */
bool ks_capture_entry(const struct ks_arrival *arrival, struct ks_stash *stash,
		      struct pt_regs *regs)
{
	if (likely(arrival->function->plain) && ks_plain_entry(arrival->function, stash, regs))
		return true;
	return enter_any(arrival, stash, regs);
}

/* Gives false if a filter rejects the call. */
static __always_inline bool return_call(struct ks_stash *stash, u64 raw)
{
	const struct ks_policy *policy = stash->function->policy;
	struct ks_value value = ks_value_of(stash->function->ret, raw);
	bool wanted = ks_outcomes_have(&policy->settings.errors, value.outcome);
	u64 return_ns;

	if (unlikely(stash->function->plan.has_condition) && !ks_where_keeps(stash, raw))
		return false;
	if (unlikely(stash->branch.tree))
		wanted = ks_tree_close(stash, value.outcome, wanted);
	if (!wanted)
		return false;

	return_ns = ks_stash_return_time(stash);
	if (return_ns - stash->entry_ns < policy->min_ns)
		return false;

	if (unlikely(policy->settings.scope == KS_SCOPE_ALLOCATE))
		ks_watch_allocation(stash, raw, return_ns);
	ks_emit(stash, raw, return_ns);
	return true;
}

static noinline void return_any(struct ks_stash *stash, u64 raw)
{
	if (!return_call(stash, raw))
		__this_cpu_inc(stash->function->counters->filtered);
	if (stash->tree.first)
		ks_tree_discard(stash);
}

static __always_inline void settle(struct kretprobe_instance *ri, u64 raw)
{
	struct ks_stash *stash = ks_stash_of(ri);

	if (likely(stash->function->plain)) {
		ks_plain_return(stash, raw);
	} else if (ks_stash_is_callee(stash)) {
		ks_tree_leave(stash, raw);
		__this_cpu_inc(stash->function->counters->recorded);
		return;
	} else {
		return_any(stash, raw);
	}
	if (!ks_compat_is_outermost(ri) && stash->counted_ns)
		ks_nesting_charge_caller(stash);
}

static __always_inline void handle_return(struct kretprobe_instance *ri, u64 raw)
{
	struct ks_stash *stash = ks_stash_of(ri);
	unsigned long flags;

	if (unlikely(!ks_guard_enter(&flags))) {
		ks_stash_close(stash);
		return;
	}

	/* Pairs with ks_channel_run(). */
	if (likely(smp_load_acquire(&stash->sink->running) && stash->epoch == stash->sink->epoch))
		settle(ri, raw);
	ks_stash_close(stash);
	ks_guard_exit(flags);
}

/**
 * ks_capture_return() - the return handler of every kretprobe of ours
 * @ri: an instance that ks_capture_entry() has filled
 * @regs: at the return
 *
 * Context: any, with preemption off. It enters the guard itself.
 * Return: 0.
 */
int ks_capture_return(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	handle_return(ri, regs_return_value(regs));
	return 0;
}

#ifdef KS_CAN_SHARE
/* The same, for a pool whose returns do not pass through kprobes: see feed.h. */
void ks_capture_rethook(KS_RETHOOK_PARAMETERS)
{
	handle_return(container_of(node, struct kretprobe_instance, node), regs_return_value(regs));
}
#endif
