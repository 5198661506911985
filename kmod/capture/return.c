// SPDX-License-Identifier: GPL-2.0
/*
 * What happens at a call's return. Each kind of call has a function of its own, which is
 * entered by a jump, so that the commonest need not save registers for the others' work.
 */

#include "depot.h"
#include "emit.h"
#include "ending.h"
#include "guard.h"
#include "handover.h"
#include "link.h"
#include "meter.h"
#include "nesting.h"
#include "plain.h"
#include "return.h"
#include "stash.h"
#include "taker.h"
#include "tree.h"
#include "watch.h"
#include "where.h"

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
		wanted = ks_ending_close_root(stash, raw, wanted);
	if (!wanted)
		return false;

	return_ns = ks_stash_return_time(stash);
	if (return_ns - stash->entry_ns < policy->min_ns)
		return false;

	if (unlikely(policy->settings.scope == KS_SCOPE_ALLOCATE || ks_stash_is_helper(stash))) {
		/* Only the kernel's clock is sure to put it before a release on another CPU. */
		return_ns = max(ktime_get_mono_fast_ns(), stash->entry_ns);
		if (!ks_stash_is_helper(stash)) {
			raw = ks_watch_allocation(stash, raw, return_ns);
		} else if (!stash->handover.pages) {
			return false;
		} else if (!ks_handover_report(stash, raw, return_ns)) {
			/* Its record would tell the reader that no candidate is missing. */
			ks_emit_count_drop(stash);
			return true;
		}
	}
	ks_emit(stash, raw, return_ns);
	return true;
}

static noinline void return_any(struct ks_stash *stash, u64 raw)
{
	unsigned long flags = ks_guard_take();
	bool kept;

	if (stash->branch.tree)
		ks_link_end_call(stash);
	kept = return_call(stash, raw);
	if (!kept)
		ks_count(stash->function, KS_CALLS_FILTERED);
	if (unlikely(stash->function->policy->seen))
		ks_ending_note_return(stash, raw, kept);
	if (stash->tree.first)
		ks_tree_discard(stash);
	ks_stash_finish(stash);
	ks_guard_exit(flags);
}

static noinline void finish_guarded(struct ks_stash *stash)
{
	unsigned long flags = ks_guard_take();

	ks_stash_finish(stash);
	ks_guard_exit(flags);
}

/* A call that returns after a stop or a clear stays counted as unreturned, or not at all. */
static noinline void forget(struct ks_stash *stash)
{
	unsigned long flags = ks_guard_take();

	ks_tree_discard(stash);
	ks_stash_close(stash);
	ks_guard_exit(flags);
}

/* Waiting for a rare error on a hot function is the commonest use. It needs no guard. */
static __always_inline void reject_plain(struct ks_stash *stash, const struct ks_function *function)
{
	this_cpu_inc(function->counters->of[KS_CALLS_FILTERED]);
	WRITE_ONCE(stash->id, 0);
	barrier(); /* no interrupt's call adds to its counted time any more */
	if (unlikely(stash->counted_ns))
		finish_guarded(stash);
}

static __always_inline void return_with(struct ks_stash *stash, u64 raw, const struct ks_function *function,
					s32 outcome)
{
	if (ks_outcomes_have(&function->policy->settings.errors, outcome))
		ks_plain_return(stash, raw, outcome);
	else
		reject_plain(stash, function);
}

static __always_inline void return_plain(struct ks_stash *stash, u64 raw, const struct ks_function *function,
					 enum ks_type type)
{
	s32 outcome = ks_value_of(type, raw).outcome;

	/* With a constant, the look at the set is one instruction. */
	if (outcome == KS_OUTCOME_OK)
		return_with(stash, raw, function, KS_OUTCOME_OK);
	else if (outcome == KS_OUTCOME_NULL)
		return_with(stash, raw, function, KS_OUTCOME_NULL);
	else
		return_with(stash, raw, function, outcome);
}

/* Out of line, so that the commonest types need no frame and no search of a switch. */
static noinline void return_plain_of_any_type(struct ks_stash *stash, u64 raw)
{
	return_plain(stash, raw, stash->function, stash->function->ret);
}

/* The guard is open. */
static __always_inline void settle(struct ks_stash *stash, u64 raw)
{
	const struct ks_function *function = stash->function;

	if (unlikely(!ks_stash_is_current(stash))) {
		forget(stash);
	} else if (likely(ks_function_is_plain(function))) {
		if (function->ret == KS_TYPE_PTR)
			return_plain(stash, raw, function, KS_TYPE_PTR);
		else if (function->ret == KS_TYPE_S32)
			return_plain(stash, raw, function, KS_TYPE_S32);
		else
			return_plain_of_any_type(stash, raw);
	} else if (unlikely(stash->branch.tree && !ks_stash_is_in_tree(stash))) {
		forget(stash);
	} else if (ks_stash_is_callee(stash)) {
		ks_tree_leave(stash, raw);
	} else if (stash->branch.tree && stash->tree.link) {
		ks_taker_leave(stash, raw);
	} else {
		return_any(stash, raw);
	}
}

static noinline void settle_timed(struct ks_stash *stash, u64 raw)
{
	struct ks_lap lap = ks_meter_start();

	settle(stash, raw);
	ks_meter_stop(lap, stash->sink);
}

static noinline void settle_if_open(struct ks_stash *stash, u64 raw)
{
	if (!ks_guard_is_open()) {
		ks_stash_close(stash);
		return;
	}

	if (stash->depot)
		ks_depot_trim(stash->depot);
	if (unlikely(ks_meter_is_asked()))
		settle_timed(stash, raw);
	else
		settle(stash, raw);
}

static __always_inline void handle_return(struct kretprobe_instance *ri, u64 raw)
{
	if (likely(ks_guard_is_plainly_open() && !ks_stash_of(ri)->depot))
		settle(ks_stash_of(ri), raw);
	else
		settle_if_open(ks_stash_of(ri), raw);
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
	handle_return(ri, ks_return_value(regs));
	return 0;
}

#ifdef CONFIG_KRETPROBE_ON_RETHOOK
/* The same, for a pool whose returns do not pass through kprobes: see feed.h. */
void ks_capture_rethook(KS_RETHOOK_PARAMETERS)
{
	handle_return(container_of(node, struct kretprobe_instance, node), ks_return_value(regs));
}
#endif
