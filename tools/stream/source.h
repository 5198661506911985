/* SPDX-License-Identifier: GPL-2.0 */
/* Where events come from: a live channel, or recordings. */
#ifndef KRETSTACK_STREAM_SOURCE_H
#define KRETSTACK_STREAM_SOURCE_H

#include "model.h"

struct builds;
struct drops;

/*
 * A source gives its calls, then EVENT_STOPPED, then any dumps that were asked for at
 * that event, and last its stats. Whoever opened it closes it. Use it only through the
 * functions below, so that what reads one kind of source can read every kind.
 */
struct source {
	int (*next)(struct source *source, struct event *event);
	void (*stop)(struct source *source);
	int (*dump)(struct source *source, enum ks_dump dump);	/* NULL in a recording */
	void (*fact)(struct source *source, const struct fact *fact);	/* NULL unless recorded */
	struct host host;
	struct builds *builds;		/* a recording's, for the stacks that come next */
	struct drops *drops;		/* a live one's; NULL in a recording */
};

/* Returns 1 with an event, 0 at the end, or -1 after reporting a failure. */
static inline int source_next(struct source *source, struct event *event)
{
	event->host = &source->host;
	return source->next(source, event);
}

/* Asks for no more calls. Some may still come, so go on reading to the end. */
static inline void source_stop(struct source *source)
{
	source->stop(source);
}

/* Asks for a dump, which comes as events up to an EVENT_END. Returns 0 or -1. */
static inline int source_dump(struct source *source, enum ks_dump dump)
{
	return source->dump ? source->dump(source, dump) : 0;
}

/* If the run is being recorded, a replay gives this as EVENT_FACT before the current event. */
static inline void source_fact(struct source *source, const char *key, const char *text)
{
	if (source->fact)
		source->fact(source, &(struct fact){ key, text });
}

#endif
