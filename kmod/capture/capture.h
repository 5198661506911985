/* SPDX-License-Identifier: GPL-2.0 */
/* The handlers. An attachment calls them, and they do not know which. */
#ifndef _KS_CAPTURE_H
#define _KS_CAPTURE_H

#include <linux/sched/signal.h>

#include "call.h"
#include "filter.h"
#include "guard.h"
#include "lib/compat.h"

void ks_capture_turn_away(struct ks_function *function);
bool ks_capture_admit_any(struct ks_arrival *arrival, struct pt_regs *regs);
void ks_capture_no_instance(const struct ks_arrival *arrival);
bool ks_capture_entry(const struct ks_arrival *arrival, struct ks_stash *stash,
		      struct pt_regs *regs);
int ks_capture_return(struct kretprobe_instance *ri, struct pt_regs *regs);
#ifdef KS_CAN_SHARE
void ks_capture_rethook(KS_RETHOOK_PARAMETERS);
#endif

static __always_inline bool ks_task_is_wanted(const struct ks_policy *policy)
{
	const struct pid *reader = READ_ONCE(policy->sink->reader);

	/* At the end of its exit a task has no tgid either. */
	if (unlikely(task_tgid(current) == reader) && reader && in_task() && !policy->settings.self)
		return false;
	return !policy->filter || ks_filter_keeps_current(policy->filter);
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
static __always_inline bool ks_capture_admit(struct ks_arrival *arrival,
					     struct ks_function *function, struct pt_regs *regs)
{
	arrival->function = function;
	arrival->parent = NULL;
	if (likely(function->plain) ? ks_task_is_wanted(function->policy) :
				      ks_capture_admit_any(arrival, regs))
		return true;

	this_cpu_inc(function->counters->rejected);
	return false;
}

#endif /* _KS_CAPTURE_H */
