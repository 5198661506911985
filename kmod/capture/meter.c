// SPDX-License-Identifier: GPL-2.0

#include <uapi/kretstack.h>

#include "clock.h"
#include "meter.h"

#define LOOK_LEAST_NS	(500 * NSEC_PER_USEC)
/* A handler that seems to take longer has been paused by a hypervisor or the firmware. */
#define LAP_MOST_NS	(10 * NSEC_PER_MSEC)

struct look {
	u64 began_ns;	/* 0 between looks */
	u64 until_ns;	/* by then all that the channels have had is within their shares */
};

static DEFINE_PER_CPU(struct look, look);

/**
 * ks_meter_ask_all() - have each CPU take a look, from its next handler on
 *
 * A CPU that is just ending a look may miss this one.
 *
 * Context: any.
 */
void ks_meter_ask_all(void)
{
	int cpu;

	for_each_online_cpu(cpu)
		WRITE_ONCE(per_cpu(ks_guard.timed, cpu), true);
}

/**
 * ks_meter_reset() - forget what a channel has used
 * @sink: one that is stopped
 *
 * Context: under ks_config_lock.
 */
void ks_meter_reset(struct ks_sink *sink)
{
	int cpu;

	for_each_possible_cpu(cpu)
		*per_cpu_ptr(sink->meter, cpu) = (struct ks_meter){};
	WRITE_ONCE(sink->overrun, false);
}

/* It leaves interrupts off, or their time would pass for the handler's. */
struct ks_lap ks_meter_start(void)
{
	struct ks_lap lap = { .flags = ks_guard_take() };

	lap.start_ns = ks_clock_ns();
	ks_guard_release();
	return lap;
}

/* Gives the time until which @sink is over its share of the look that began at @began_ns. */
static u64 charge(struct ks_sink *sink, u64 began_ns, u64 lap_ns)
{
	struct ks_meter *meter = this_cpu_ptr(sink->meter);
	u32 share = READ_ONCE(sink->max_cpu);

	/* Pairs with ks_channel_run(). */
	if (!smp_load_acquire(&sink->running) || share == 100)
		return 0;

	if (meter->look_ns != began_ns)
		*meter = (struct ks_meter){ began_ns };
	meter->busy_ns += min_t(u64, lap_ns, LAP_MOST_NS);
	return began_ns + meter->busy_ns * 100 / share;
}

void ks_meter_stop(struct ks_lap lap, struct ks_sink *sink)
{
	struct look *now = this_cpu_ptr(&look);
	u64 now_ns, over_until_ns;

	ks_guard_hold(ks_guard_level());
	if (!now->began_ns)
		*now = (struct look){ lap.start_ns, lap.start_ns + LOOK_LEAST_NS };
	/* The clock can step back a little. */
	now_ns = max3(ks_clock_ns(), lap.start_ns, now->began_ns);
	over_until_ns = charge(sink, now->began_ns, now_ns - lap.start_ns);
	now->until_ns = max(now->until_ns, over_until_ns);

	if (now_ns > now->until_ns) {
		now->began_ns = 0;
		WRITE_ONCE(*this_cpu_ptr(&ks_guard.timed), false);
	} else if (now_ns < over_until_ns && now_ns - now->began_ns >= (u64)KS_THROTTLE_SECONDS * NSEC_PER_SEC) {
		/* At once, as this CPU may have no time for the worker that does the rest. */
		WRITE_ONCE(sink->overrun, true);
		WRITE_ONCE(sink->running, false);
	}
	ks_guard_exit(lap.flags);
}
