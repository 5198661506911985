// SPDX-License-Identifier: GPL-2.0
/* The module's filters again, for calls that have already left the kernel. */
#include <fnmatch.h>

#include "filter.h"
#include "where.h"

bool filter_keeps_outcome(const struct filter *filter, int32_t outcome)
{
	for (size_t i = 0; i < filter->nr_outcomes; i++)
		if (filter->outcomes[i] == outcome)
			return true;
	return !filter->nr_outcomes && (!filter->errors || outcome != KS_OUTCOME_OK);
}

static bool keeps_pid(const struct filter *filter, uint32_t pid)
{
	for (size_t i = 0; i < filter->nr_pids; i++)
		if (filter->pids[i] == pid)
			return true;
	return !filter->nr_pids;
}

bool filter_keeps(const struct filter *filter, const struct call *call)
{
	return call->duration_ns >= filter->min_ns && keeps_pid(filter, call->task.pid) &&
	       (!call->returned || filter_keeps_outcome(filter, call->value.outcome)) &&
	       (!filter->comm || !fnmatch(filter->comm, call->task.comm, 0)) &&
	       (!filter->where || where_keeps(filter->where, call));
}
