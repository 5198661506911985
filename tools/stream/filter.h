/* SPDX-License-Identifier: GPL-2.0 */
/* The filters of the command line. The module applies them where it can. */
#ifndef KRETSTACK_STREAM_FILTER_H
#define KRETSTACK_STREAM_FILTER_H

#include "model.h"

#define MAX_PIDS	64
#define MAX_OUTCOMES	64

/* Which calls to keep. All zeroes keeps all. */
struct filter {
	bool errors;			/* only failures; --errno sets it too */
	int32_t outcomes[MAX_OUTCOMES];	/* only these, if there are any */
	size_t nr_outcomes;
	uint32_t pids[MAX_PIDS];
	size_t nr_pids;
	const char *comm;
	const char *cgroup;		/* only the kernel can apply this and @follow */
	bool follow;
	uint64_t min_ns;
	struct where *where;		/* for a replay; a live one is in struct probe_settings */
};

bool filter_keeps_outcome(const struct filter *filter, int32_t outcome);
bool filter_keeps(const struct filter *filter, const struct call *call);

#endif
