/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Lets one handler at a time run on a CPU, so that per-CPU counters and scratch
 * space need no atomics. Interrupts are held off, which loses none of their calls.
 * What remains is an NMI, and a probed function that the handler itself calls.
 *
 * Being inside the guard is also an RCU read-side critical section.
 */
#ifndef _KS_GUARD_H
#define _KS_GUARD_H

#include <linux/context_tracking_state.h>
#include <linux/irqflags.h>
#include <linux/percpu.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>

union ks_guard {
	struct {
		u32 holder;	/* 0, or ks_guard_level() of the handler that is running */
		u32 timed;	/* the handlers are to time themselves: see meter.h */
	};
	u64 either;		/* so that the second costs the usual call nothing */
};

DECLARE_PER_CPU(union ks_guard, ks_guard);

#define KS_GUARD_NO_NMI	1

static __always_inline unsigned int ks_guard_level(void)
{
	return preempt_count() | KS_GUARD_NO_NMI;
}

/* The usual case of ks_guard_is_open(). It calls nothing, so its caller saves no registers. */
static __always_inline bool ks_guard_is_plainly_open(void)
{
	/* The idle loop and CPU hotplug run as process 0. */
	return !data_race(raw_cpu_read(ks_guard.either)) && current->pid && !context_tracking_enabled();
}

/* With preemption off. It is shut while a handler is running or RCU is not watching. */
static __always_inline bool ks_guard_is_open(void)
{
	if (likely(ks_guard_is_plainly_open()))
		return true;
	return !raw_cpu_read(ks_guard.holder) &&
	       (current->pid || cpu_online(raw_smp_processor_id())) && rcu_is_watching();
}

/* These two are for one that has interrupts off. */
static __always_inline void ks_guard_hold(unsigned int level)
{
	raw_cpu_write(ks_guard.holder, level);
	barrier();
}

static __always_inline void ks_guard_release(void)
{
	barrier();
	raw_cpu_write(ks_guard.holder, 0);
}

/* ks_guard_take() for one that knows its @level. */
static __always_inline unsigned long ks_guard_take_at(unsigned int level)
{
	unsigned long flags;

	/* Lockdep and the irqsoff tracer are told last, as they may call probed functions. */
	raw_local_irq_save(flags);
	ks_guard_hold(level);
	if (!raw_irqs_disabled_flags(flags))
		trace_hardirqs_off();
	return flags;
}

/* Enters a guard that is open. Gives the flags for ks_guard_exit(). */
static __always_inline unsigned long ks_guard_take(void)
{
	return ks_guard_take_at(ks_guard_level());
}

/**
 * ks_guard_enter() - become this CPU's handler
 * @flags: for ks_guard_exit()
 *
 * Context: any, with preemption off.
 * Return: false if the guard is shut.
 */
static __always_inline bool ks_guard_enter(unsigned long *flags)
{
	if (unlikely(!ks_guard_is_open()))
		return false;
	*flags = ks_guard_take();
	return true;
}

static __always_inline void ks_guard_exit(unsigned long flags)
{
	if (!raw_irqs_disabled_flags(flags))
		trace_hardirqs_on();
	ks_guard_release();
	raw_local_irq_restore(flags);
}

/* If the guard is shut: was it a handler that made this call? */
static __always_inline bool ks_guard_is_own_call(void)
{
	unsigned int holder = raw_cpu_read(ks_guard.holder);

	return holder && !((holder ^ ks_guard_level()) & NMI_MASK);
}

#endif /* _KS_GUARD_H */
