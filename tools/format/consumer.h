/* SPDX-License-Identifier: GPL-2.0 */
/* The one event loop, which takes the events of any source to any command. */
#ifndef KRETSTACK_FORMAT_CONSUMER_H
#define KRETSTACK_FORMAT_CONSUMER_H

#include "output.h"
#include "stream/source.h"
#include "summary.h"

/* Embed it in the command's own state. Its functions return 0, or -1 after reporting. */
struct consumer {
	int (*begin)(struct consumer *consumer);	/* may be NULL */
	int (*event)(struct consumer *consumer, const struct event *event);
	/* After the source's last event, while probes and stacks still live. It may be NULL. */
	int (*end)(struct consumer *consumer);
	bool hides_stats;		/* they go only to the summary */
	bool begins_output;		/* it calls output_begin() itself, later */

	/* consume() sets these. */
	struct source *source;
	struct output *out;
	struct summary summary;		/* for the caller to print and free */
	bool in_dump;			/* of totals */
};

/*
 * Reads @source to its end, and stops it early if the output is lost. Stats go to the
 * output and the summary by themselves. @out is NULL for a consumer that has a file of
 * its own. A live source runs under a budget of memory. Returns 0 or -1.
 */
int consume(struct consumer *consumer, struct source *source, struct output *out);

#endif
