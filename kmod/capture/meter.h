/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stops a channel whose handlers take too much of a CPU for too long. Timing every handler would
 * be a good part of that cost, so a CPU does it only when it is asked to take a look. A look ends
 * as soon as it finds each channel within its share, and otherwise lasts until that one is stopped.
 */
#ifndef _KS_METER_H
#define _KS_METER_H

#include "call.h"
#include "guard.h"

/* A channel's, on one CPU. */
struct ks_meter {
	u64 look_ns;	/* when the look began in which it has had: */
	u64 busy_ns;
};

/* The timing of one handler. */
struct ks_lap {
	unsigned long flags;
	u64 start_ns;
};

void ks_meter_ask_all(void);
void ks_meter_reset(struct ks_sink *sink);

/* If this says so, a handler that has found the guard open goes between the other two. */
static __always_inline bool ks_meter_is_asked(void)
{
	return data_race(raw_cpu_read(ks_guard.timed)); /* see ks_meter_ask_all() */
}

struct ks_lap ks_meter_start(void);
void ks_meter_stop(struct ks_lap lap, struct ks_sink *sink);

#endif /* _KS_METER_H */
