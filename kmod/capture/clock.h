/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The handlers' time: CLOCK_MONOTONIC. Reading the kernel's clock twice would be an eighth of
 * a call's cost. So on x86-64 each CPU reads it at most once in KS_CLOCK_WINDOW cycles, and adds
 * the cycles since. It never relies on another CPU's counter, nor on its own for longer.
 */
#ifndef _KS_CLOCK_H
#define _KS_CLOCK_H

#include <linux/ktime.h>
#include <linux/percpu.h>

#ifdef CONFIG_X86_64

#include <asm/tsc.h>

/* About 50 us, in which the most that NTP may slew the clock is 25 ns. */
#define KS_CLOCK_WINDOW	BIT(17)
#define KS_CLOCK_SHIFT	24

struct ks_clock {
	u64 cycles;
	u64 ns;	/* the kernel's, at that count */
};

DECLARE_PER_CPU(struct ks_clock, ks_clock);
extern u64 ks_clock_scale;	/* nanoseconds in 2^KS_CLOCK_SHIFT cycles; 0 if they are not used */

void ks_clock_init(void);
u64 ks_clock_set(void);

/* Inside the guard. Like the kernel's clock for NMIs, it can step back a little. */
static __always_inline u64 ks_clock_ns(void)
{
	u64 cycles = rdtsc() - __this_cpu_read(ks_clock.cycles);

	if (unlikely(cycles >= KS_CLOCK_WINDOW))
		return ks_clock_set();
	return __this_cpu_read(ks_clock.ns) + (cycles * ks_clock_scale >> KS_CLOCK_SHIFT);
}

#else

static inline void ks_clock_init(void) {}

static __always_inline u64 ks_clock_ns(void)
{
	return ktime_get_mono_fast_ns();
}

#endif

#endif /* _KS_CLOCK_H */
