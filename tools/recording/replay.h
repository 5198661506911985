/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings as one source, with the calls and stats that live filters would have given. */
#ifndef KRETSTACK_RECORDING_REPLAY_H
#define KRETSTACK_RECORDING_REPLAY_H

#include "lines/lines.h"
#include "stream/filter.h"
#include "stream/source.h"

struct replay;

struct replay_settings {
	const struct strings *paths;	/* "-" is standard input */
	const struct filter *filter;
	const struct lines_settings *lines;
	/*
	 * Calls are merged by time, unless this is set. Then one file is open at a time,
	 * so any number fit in memory, but probes and stacks last only as long as their file.
	 */
	bool sequential;
};

/* Returns NULL after saying why a file is refused. */
struct replay *replay_open(const struct replay_settings *settings);
struct source *replay_source(struct replay *replay);

/* With --lines, gives its lines to a stack that belongs to the last file. @source is a replay's. */
void replay_add_lines(struct source *source, struct stack *stack);
void replay_close(struct replay *replay);

#endif
