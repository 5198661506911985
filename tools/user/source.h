/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --user-stack: a source that reads a live one and lengthens each call's stack with its
 * user frames. The copies of memory end here, so no format or recording ever has them.
 */
#ifndef KRETSTACK_USER_SOURCE_H
#define KRETSTACK_USER_SOURCE_H

#include <sys/types.h>

#include "lib/util.h"
#include "lines/lines.h"
#include "stream/filter.h"
#include "stream/source.h"

/* The live source must tick, or changes to mappings would pile up while no call comes. */
#define USER_TICK_NS	(250 * NS_PER_MS)

struct user_source_settings {
	struct source *live;
	struct lines *lines;		/* NULL without --lines */
	struct builds *builds;
	const struct filter *filter;
	pid_t child;			/* it is traced unless the filter has pids; or 0 */
	bool pass_ticks;		/* the consumer has asked for them */
};

/* Open it just before tracing starts. Returns NULL after reporting. */
struct source *user_source_open(const struct user_source_settings *settings);

/* Its stacks go with it. @source may be NULL. */
void user_source_close(struct source *source);

#endif
