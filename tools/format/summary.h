/* SPDX-License-Identifier: GPL-2.0 */
/* The closing lines: what was seen, what was lost, and what to do about each loss. */
#ifndef KRETSTACK_FORMAT_SUMMARY_H
#define KRETSTACK_FORMAT_SUMMARY_H

#include "lib/util.h"
#include "stream/model.h"

/* The spec that has the most of one kind of loss. */
struct worst {
	char *spec;
	uint64_t count;
	uint32_t maxactive;
	bool shared;
};

/* All zeroes is an empty one. */
struct summary {
	struct stats total;		/* only its counters are set */
	uint64_t overwritten;
	uint64_t buffer_dropped;	/* of the dropped calls, those that found the buffer full */
	uint64_t callees_missed;	/* the callees' part of missed_pool */
	uint64_t trees_too_big;
	uint64_t trees_without_room;
	uint64_t nodes_without_stack;
	uint64_t user_lost;		/* calls whose user stack found no room */
	uint64_t in_flight;
	uint64_t compared;
	uint64_t uncompared;
	uint64_t steps_fast;
	uint64_t steps_kernel;
	struct worst pool;
	struct worst callee_pool;
	struct worst depth;
	struct strings remarks;		/* on specs that failed or never armed */
	char *waiting;			/* a spec whose module is not loaded */
	bool counting;
	bool trees;
	bool throttled;			/* the channel stopped itself before the end */
	bool blind;			/* probes were switched off for a time */
	bool has_stats;
	bool open_calls;		/* they were listed, so they need no remark */
	bool default_channel;		/* remedies are then settings, and not options */
};

/* Takes any event. Nothing is printed unless some of them were stats. */
void summary_add(struct summary *summary, const struct event *event);
/* Why there was a time in which no call was seen, or NULL. */
const char *summary_gap(const struct summary *summary);
void summary_print(const struct summary *summary);
void summary_free(struct summary *summary);

#endif
