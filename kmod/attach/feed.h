/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How one kretprobe hooks the returns of functions that it is not registered on. It
 * stays disabled on a function that nobody calls, and two of its public fields are
 * used in ways that no interface promises. selftest.c proves both before the first use.
 */
#ifndef _KS_FEED_H
#define _KS_FEED_H

#include "arch/arch.h"

/*
 * Takes an instance, calls the entry handler, and hooks the return in @regs if
 * that agrees. The routine that kprobes put here never looks at the probe's address.
 */
static __always_inline void ks_feed(struct kretprobe *rp, struct pt_regs *regs)
{
	rp->kp.pre_handler(&rp->kp, regs);
}

#ifdef CONFIG_KRETPROBE_ON_RETHOOK
/*
 * With rethook, kprobes' own return handler ends by noting that no kprobe is running on
 * this CPU. That is true of a real kretprobe, which is not entered inside another's handler.
 * A fed one is, and would break that other kprobe. So its returns go straight to us.
 */
static inline void ks_feed_take_returns(struct kretprobe *rp, rethook_handler_t handler)
{
	rcu_assign_pointer(rp->rh->handler, handler);
}
#else
#define ks_feed_take_returns(...)	do { } while (0)
#endif

/*
 * For when ftrace has shut itself down with a callback of ours in place. It may call
 * that for ever, so neither the ftrace_ops nor this module may be freed.
 */
static inline void ks_feed_outlive_ftrace(void)
{
	if (try_module_get(THIS_MODULE))
		return;

	pr_err(KBUILD_MODNAME " cannot be unloaded: ftrace has shut down, and still calls it\n");
	for (;;)
		schedule_timeout_idle(MAX_SCHEDULE_TIMEOUT);
}

#endif /* _KS_FEED_H */
