// SPDX-License-Identifier: GPL-2.0
#include <malloc.h>

#include "consumer.h"
#include "lib/headroom.h"

/*
 * The part of the free memory that a live run may take. Printing the totals takes as much
 * again, and the rest is left to the host and the COMMAND.
 */
#define MEMORY_PART	4
#define MEMORY_LEAST	(4 * MEGABYTE)
/* With its names and fields, and its places in the tables. */
#define PROBE_BYTES	384

/* The probes' records are read first, and must not use up what is meant for calls. */
static uint64_t default_memory(const struct drops *drops)
{
	uint64_t probes = drops->nr_probes * PROBE_BYTES, headroom;

	malloc_trim(0);
	headroom = memory_headroom();
	return probes + clamp_u64((headroom - min_u64(headroom, probes)) / MEMORY_PART, MEMORY_LEAST, UINT64_MAX);
}

/* Returns false once nothing more can be written. */
static bool update_output(struct output *out, const struct event *event)
{
	if (event->type == EVENT_STATS || event->type == EVENT_CHANNEL || event->type == EVENT_IDLE ||
	    event->type == EVENT_FLAW)
		output_event(out, event);
	return !out->closed && !out->failed;
}

/* Returns true if @event has been counted as dropped, and is to go no further. */
static bool drop_event(struct consumer *consumer, struct drops *drops, struct event *event)
{
	switch (event->type) {
	case EVENT_CALL:
		if (!event->call.shed && !event->call.stack->shed && memory_level() < MEMORY_EXHAUSTED)
			return false;
		drops_add_call(drops, &event->call);
		return true;
	case EVENT_COUNT:
		/* Each dump has the totals from the start, so only the last one's drops count. */
		if (!consumer->in_dump)
			drops_free(drops);
		consumer->in_dump = true;
		if (event->count.stack->shed)
			drops_add(drops, event->count.probe, event->count.count);
		return event->count.stack->shed;
	case EVENT_END:
		consumer->in_dump = false;
		return false;
	case EVENT_STATS:
		drops_settle(drops, &event->stats);
		return false;
	default:
		return false;
	}
}

static int consume_events(struct consumer *consumer, struct source *source, struct output *out)
{
	struct event event;
	int ret;

	while ((ret = source_next(source, &event)) > 0) {
		/* A run that only records has lost nothing: the records are written all the same. */
		if (out && source->drops && drop_event(consumer, source->drops, &event))
			continue;
		if (consumer->event(consumer, &event))
			return -1;
		summary_add(&consumer->summary, &event);
		if (out && (event.type != EVENT_STATS || !consumer->hides_stats) && !update_output(out, &event))
			source_stop(source);
	}
	return ret;
}

int consume(struct consumer *consumer, struct source *source, struct output *out)
{
	int ret;

	consumer->source = source;
	consumer->out = out;
	if (out)
		out->totals.drops = source->drops;
	if (out && !consumer->begins_output)
		output_begin(out);
	if (consumer->begin && consumer->begin(consumer))
		return -1;

	if (source->drops)
		memory_begin(memory_chosen() ?: default_memory(source->drops), NULL, NULL);
	ret = consume_events(consumer, source, out);
	if (source->drops)
		memory_end();
	if (ret)
		return ret;
	return consumer->end ? consumer->end(consumer) : 0;
}
