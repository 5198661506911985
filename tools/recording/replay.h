/* SPDX-License-Identifier: GPL-2.0 */
/* A recording's calls and stats, as they would have been if --errors and the like were live. */
#ifndef KRETSTACK_RECORDING_REPLAY_H
#define KRETSTACK_RECORDING_REPLAY_H

#include "lines/lines.h"
#include "stream/source.h"

/* The calls of one spec that are in the file and pass the filter. */
struct kept {
	const char *spec;
	uint64_t count;
};

struct replay {
	struct source *source;		/* NULL after replay_end() */
	struct host host;
	const struct filter *filter;
	struct lines *lines;		/* NULL without --lines */
	struct event call;		/* the next one, while @has_call */
	bool has_call;

	struct kept **kept;
	size_t nr_kept;
	struct stats *stats;		/* whole once there are no more calls */
	size_t nr_stats;
};

/* Reads up to the first call. @path may be "-". Returns 0, or -1 after reporting. */
int replay_open(struct replay *replay, const char *path, const struct filter *filter,
		struct lines *lines);

/* Moves on to the next call that the filter keeps. Returns 0, or -1 after reporting. */
int replay_advance(struct replay *replay);

/* Frees all but the host and the stats. */
void replay_end(struct replay *replay);
void replay_close(struct replay *replay);

#endif
