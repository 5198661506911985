// SPDX-License-Identifier: GPL-2.0
#include "consumer.h"

/* Returns false once nothing more can be written. */
static bool update_output(struct output *out, const struct event *event)
{
	if (event->type == EVENT_STATS || event->type == EVENT_CHANNEL || event->type == EVENT_IDLE)
		output_event(out, event);
	return !out->closed && !out->failed;
}

int consume(struct consumer *consumer, struct source *source, struct output *out)
{
	struct event event;
	int ret;

	consumer->source = source;
	consumer->out = out;
	if (out && !consumer->begins_output)
		output_begin(out);
	if (consumer->begin && consumer->begin(consumer))
		return -1;
	while ((ret = source_next(source, &event)) > 0) {
		if (consumer->event(consumer, &event))
			return -1;
		summary_add(&consumer->summary, &event);
		if (out && !update_output(out, &event))
			source_stop(source);
	}
	if (ret)
		return ret;
	return consumer->end ? consumer->end(consumer) : 0;
}
