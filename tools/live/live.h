/* SPDX-License-Identifier: GPL-2.0 */
/* The source that follows a channel until something ends the tracing. */
#ifndef KRETSTACK_LIVE_H
#define KRETSTACK_LIVE_H

#include "child.h"
#include "cmd/options.h"
#include "lines/lines.h"
#include "stream/channel.h"
#include "stream/source.h"
#include "summary.h"

enum live_phase {
	LIVE_HELLO,
	LIVE_RUNNING,
	LIVE_STOPPING,
	LIVE_DRAINING,
	LIVE_DUMPING,
	LIVE_SUMMING,
	LIVE_DONE,
};

struct live {
	struct source source;
	struct channel channel;
	struct channel stats;		/* the default channel has them in a file of their own */
	struct child child;
	struct summary summary;
	struct lines *lines;		/* NULL without --lines */
	struct builds builds;
	bool private;
	/* The owner's chance to add types and tags to an event, before anyone sees it. */
	void (*annotate)(struct live *live, struct event *event);

	enum live_phase phase;
	bool failed;
	bool idle;			/* EVENT_IDLE has been given since the last record */
	bool busy;			/* records have come since the last wait */
	bool watch_output;
	bool overtaken;			/* a call from after the stop has been read */
	bool hurried;			/* a second Ctrl-C: skip the calls that are left */
	uint64_t skipped;
	unsigned int since_poll;
	int signals;
	uint64_t interrupted_ns;
	uint64_t stopped_ns;
	uint64_t deadline_ns;
	uint64_t linger_ns;		/* how long tracing outlasts the COMMAND */
	uint64_t interval_ns;
	uint64_t tick_ns;
};

/* Opens /dev/kretstack or the default channel. Returns 0, or -1 after reporting. */
int live_open(struct live *live, const struct options *options, bool private);

/* From here on signals and --duration end the tracing. Returns 0 or -1. */
int live_begin(struct live *live, const struct options *options);
void live_stop(struct live *live);

/* Prints the summary, if the source was read to its end. Returns 0 or -1. */
int live_close(struct live *live);

#endif
