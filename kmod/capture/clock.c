// SPDX-License-Identifier: GPL-2.0

#include <linux/math64.h>

#include "clock.h"

#define WINDOW_CYCLES	BIT(17)
/* A reading that took longer was held up, by a cache miss or an NMI, at an unknown point. */
#define READING_CYCLES	256

DEFINE_PER_CPU(struct ks_clock, ks_clock);
u64 ks_clock_scale __read_mostly;

void ks_clock_init(void)
{
	u32 khz = ks_cycles_khz();

	if (khz)
		ks_clock_scale = div_u64((u64)NSEC_PER_MSEC << KS_CLOCK_SHIFT, khz);
}

/* To a thousandth. It does not while the clock is slewed fast, which can be by a tenth. */
static bool has_kept_pace(u64 cycles, u64 ns)
{
	u64 expected = mul_u64_u64_shr(cycles, ks_clock_scale, KS_CLOCK_SHIFT);

	return abs((s64)(ns - expected)) <= ns / 1024;
}

/* Gives the kernel's time, and keeps it for the counter to carry on. Inside the guard. */
u64 ks_clock_set(void)
{
	struct ks_clock *clock = this_cpu_ptr(&ks_clock);
	u64 before, ns, reading, cycles;

	if (!ks_clock_scale)
		return ktime_get_mono_fast_ns();

	before = ks_cycles();
	ns = ktime_get_mono_fast_ns();
	reading = ks_cycles() - before;
	cycles = before + reading / 2 - clock->cycles;
	if (reading <= READING_CYCLES && cycles >= WINDOW_CYCLES) {
		clock->window = has_kept_pace(cycles, ns - clock->ns) ? WINDOW_CYCLES : 0;
		clock->cycles += cycles;
		clock->ns = ns;
	}
	return ns;
}
