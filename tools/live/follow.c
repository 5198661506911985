// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "follow.h"
#include "live.h"

int follow(struct source *source, struct output *out, const struct filter *filter)
{
	struct live *live = container_of(source, struct live, source);
	uint64_t limit = out->options->limit ?: UINT64_MAX, kept = 0, rejected = 0;
	struct event event;
	int result;

	while ((result = source_next(source, &event)) > 0) {
		bool call = event.type == EVENT_CALL;

		if (call && filter && !filter_keeps(filter, &event.call)) {
			rejected++;
			continue;
		}
		if (call && ++kept > limit)
			continue;
		if (!output_event(out, &event) || kept == limit)
			live_stop(live);
	}
	if (output_close(out))
		result = -1;
	if (rejected)
		note("%" PRIu64 " recorded call%s did not pass the options' filters", rejected,
		     plural(rejected));
	if (kept > limit)
		note("%" PRIu64 " more recorded call%s came after --limit", kept - limit,
		     plural(kept - limit));
	return result;
}
