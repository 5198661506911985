/* SPDX-License-Identifier: GPL-2.0 */
/* Where events come from: a live channel or a recording. */
#ifndef KRETSTACK_SOURCE_H
#define KRETSTACK_SOURCE_H

#include "model.h"

struct builds;

struct source {
	/* Returns 1 with an event, 0 at the end, or -1 after reporting a failure. */
	int (*next)(struct source *source, struct event *event);
	struct host host;
	struct builds *builds;		/* a recording's, for the stacks that come next */
};

static inline int source_next(struct source *source, struct event *event)
{
	event->host = &source->host;
	return source->next(source, event);
}

#endif
