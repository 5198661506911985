/* SPDX-License-Identifier: GPL-2.0 */
/* Finds how much of a call's time other probed calls of its task took. */
#ifndef KRETSTACK_FORMAT_SELF_TIME_H
#define KRETSTACK_FORMAT_SELF_TIME_H

#include "lib/map.h"
#include "stream/model.h"

/* All zeroes is an empty one. */
struct self_times {
	struct map tasks;
	size_t nr_spans;
	size_t nr_merged;		/* how many were left by the last merge */
};

/* Takes calls in the order of their returns. Returns the time that is @call's own. */
uint64_t self_times_add(struct self_times *times, const struct call *call, const struct host *host);
void self_times_free(struct self_times *times);

#endif
