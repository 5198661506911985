/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The handlers' time: CLOCK_MONOTONIC. Reading the kernel's clock twice would be an eighth of
 * a call's cost. So each CPU reads it once in 2^17 cycles, and adds the cycles since,
 * for as long as the readings show that its counter keeps pace.
 */
#ifndef _KS_CLOCK_H
#define _KS_CLOCK_H

#include <linux/ktime.h>
#include <linux/percpu.h>

#include "arch/arch.h"

#define KS_CLOCK_SHIFT	24

struct ks_clock {
	u64 cycles;
	u64 ns;	/* the kernel's, at that count */
	u64 window;	/* for how many cycles more they hold, or 0 */
};

DECLARE_PER_CPU(struct ks_clock, ks_clock);
extern u64 ks_clock_scale;	/* nanoseconds in 2^KS_CLOCK_SHIFT cycles; 0 if they are not used */

void ks_clock_init(void);
u64 ks_clock_set(void);

/* ks_clock_ns() if that needs no ks_clock_set(). */
static __always_inline bool ks_clock_is_set(u64 *ns)
{
	u64 cycles = ks_cycles() - ks_cpu_member(ks_clock, cycles);

	if (unlikely(cycles >= ks_cpu_member(ks_clock, window)))
		return false;
	*ns = ks_cpu_member(ks_clock, ns) + (cycles * ks_clock_scale >> KS_CLOCK_SHIFT);
	return true;
}

/* Inside the guard. Like the kernel's clock for NMIs, it can step back a little. */
static __always_inline u64 ks_clock_ns(void)
{
	u64 ns;

	return likely(ks_clock_is_set(&ns)) ? ns : ks_clock_set();
}

#endif /* _KS_CLOCK_H */
