/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counts what became of a function's calls. Counters for each CPU would take gigabytes for all
 * the functions of a large host, so all CPUs share a function's until it has proved busy.
 */
#ifndef _KS_COUNTERS_H
#define _KS_COUNTERS_H

#include "call.h"

/* A shared counter asks to be looked at when it gets here, and each time that it doubles. */
#define KS_BUSY_CALLS	256

void ks_count_shared(struct ks_function *function, enum ks_counter counter);

/* Any context. */
static __always_inline void ks_count(struct ks_function *function, enum ks_counter counter)
{
	struct ks_counters __percpu *counters = READ_ONCE(function->counters);

	if (likely(counters))
		ks_count_anywhere(counters->of[counter]);
	else
		ks_count_shared(function, counter);
}

/* For a plain function, which has counters for each CPU. Inside the guard. */
static __always_inline void ks_count_plain(const struct ks_function *function, enum ks_counter counter)
{
	__this_cpu_inc(function->counters->of[counter]);
}

/* For a record that the store had no room for. Any context. */
static inline void ks_count_lost_record(struct ks_sink *sink)
{
	this_cpu_inc(*sink->dropped);
}

#endif /* _KS_COUNTERS_H */
