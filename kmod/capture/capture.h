/* SPDX-License-Identifier: GPL-2.0 */
/* The entry handler, in two parts. An attachment calls them, and they do not know which. */
#ifndef _KS_CAPTURE_H
#define _KS_CAPTURE_H

#include <linux/sched/signal.h>

#include "counters.h"
#include "guard.h"
#include "nesting.h"
#include "plain.h"
#include "taker.h"
#include "tree.h"

void ks_capture_init(void);
void ks_capture_turn_away(struct ks_function *function);
void ks_capture_in_trap(struct ks_function *function, struct pt_regs *regs);
bool ks_capture_task_is_wanted(const struct ks_policy *policy);
bool ks_capture_admit(struct ks_arrival *arrival, struct ks_function *function,
		      struct pt_regs *regs);
void ks_capture_no_instance(struct ks_arrival arrival, struct pt_regs *regs);
enum ks_hooking ks_capture_any(struct ks_stash *stash, struct pt_regs *regs,
			       struct ks_arrival arrival);

enum ks_admission { KS_ADMITTED, KS_REJECTED, KS_UNDECIDED };

/* Is a plain function's call sure to be wanted? @task_is_kept: its filter is known to keep the task. */
static __always_inline bool ks_capture_is_plainly_wanted(const struct ks_function *function, bool task_is_kept)
{
	return task_is_kept && task_tgid(current) != READ_ONCE(function->sink->reader);
}

/**
 * ks_capture_admit_quickly() - decide the commonest cases of ks_capture_admit(), with no call
 * @arrival: as there
 * @function: likewise
 * @regs: likewise
 * @task_is_kept: the function's filter is known to keep the current task
 *
 * Context: inside the guard.
 * Return: KS_UNDECIDED if ks_capture_admit() must be asked. A rejected call has been counted.
 */
static __always_inline enum ks_admission
ks_capture_admit_quickly(struct ks_arrival *arrival, struct ks_function *function,
			 struct pt_regs *regs, bool task_is_kept)
{
	*arrival = (struct ks_arrival){ function };
	if (function->policy->settings.scope != KS_SCOPE_CALLEE)
		return ks_function_is_plain(function) && ks_capture_is_plainly_wanted(function, task_is_kept) ?
		       KS_ADMITTED : KS_UNDECIDED;

	arrival->parent = ks_nesting_in_tree(function->sink, ks_current_context(),
					     kernel_stack_pointer(regs));
	if (likely(arrival->parent))
		return KS_ADMITTED;
	if (unlikely(ks_taker_may_begin(function)))
		return KS_UNDECIDED;
	ks_count(function, KS_CALLS_REJECTED);
	return KS_REJECTED;
}

/**
 * ks_capture_entry() - save a call in its instance
 * @stash: the instance's data: as the last call left it, or with a zeroed head
 * @regs: at the function's entry
 * @arrival: the call, which has been admitted
 *
 * Context: inside the guard.
 * Return: whether the return is to be hooked.
 */
static __always_inline enum ks_hooking ks_capture_entry(struct ks_stash *stash, struct pt_regs *regs,
							struct ks_arrival arrival)
{
	if (ks_arrival_joins_tree(arrival))
		return ks_tree_enter(stash, regs, arrival);
	return ks_capture_any(stash, regs, arrival);
}

#endif /* _KS_CAPTURE_H */
