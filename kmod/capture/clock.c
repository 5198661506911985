// SPDX-License-Identifier: GPL-2.0

#include "clock.h"

/* A reading that took longer was held up, by a cache miss or an NMI, at an unknown point. */
#define READING_CYCLES	256

DEFINE_PER_CPU(struct ks_clock, ks_clock);
u64 ks_clock_scale __read_mostly;

/* The kernel finds out at boot whether the counter changes its rate, or stops when idle. */
void ks_clock_init(void)
{
	if (tsc_khz && !check_tsc_unstable())
		ks_clock_scale = div_u64((u64)NSEC_PER_MSEC << KS_CLOCK_SHIFT, tsc_khz);
}

/* Gives the kernel's time, and keeps it if the counter can carry it on. Inside the guard. */
u64 ks_clock_set(void)
{
	u64 before = rdtsc(), ns = ktime_get_mono_fast_ns(), reading = rdtsc() - before;

	if (ks_clock_scale && reading <= READING_CYCLES) {
		__this_cpu_write(ks_clock.cycles, before + reading / 2);
		__this_cpu_write(ks_clock.ns, ns);
	}
	return ns;
}
