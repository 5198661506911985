// SPDX-License-Identifier: GPL-2.0

#include "counters.h"

/* ks_count() for a function that has no counters for each CPU. */
void ks_count_shared(struct ks_function *function, enum ks_counter counter)
{
	u64 calls = atomic64_inc_return_relaxed(&function->shared[counter]);

	if (unlikely(!(calls & (calls - 1)) && calls >= KS_BUSY_CALLS))
		WRITE_ONCE(function->sink->has_busy_function, true);
}
