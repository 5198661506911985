/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The processes that the tool's output passes through: the rest of a pipeline, and whatever is
 * behind a terminal. Each call of theirs that was printed would make them call again.
 */
#ifndef KRETSTACK_LIVE_READERS_H
#define KRETSTACK_LIVE_READERS_H

#include "lib/map.h"
#include "lib/util.h"
#include "stream/model.h"

/* All zeroes at first. */
struct readers {
	bool searched;
	struct strings conduits;	/* the pipes and terminals, as /proc names them */
	struct map verdicts;		/* by process id */
};

/* Whether @call may have been caused by what is written to @fd, at first hand or later. */
bool readers_made(struct readers *readers, int fd, const struct call *call);
void readers_free(struct readers *readers);

#endif
