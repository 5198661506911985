/* SPDX-License-Identifier: GPL-2.0 */
/* The source that follows a channel until something ends the tracing. */
#ifndef KRETSTACK_LIVE_LIVE_H
#define KRETSTACK_LIVE_LIVE_H

#include "child.h"
#include "lines/lines.h"
#include "stream/channel.h"
#include "stream/source.h"
#include "watchdog.h"

struct live_settings {
	uint64_t duration_ns;		/* 0: until something else ends the tracing */
	uint64_t tick_ns;		/* how often to give EVENT_TICK, or 0 */
	uint64_t linger_ns;		/* how long tracing outlasts the COMMAND */
	bool uses_stdout;		/* if so, tracing ends when its reader leaves */
	const struct lines_settings *lines;
};

enum live_phase {
	LIVE_HELLO,		/* the first event has yet to be given */
	LIVE_RUNNING,
	LIVE_STOPPING,		/* EVENT_STOPPING has yet to be given */
	LIVE_LAST_LOOK,		/* the dumps that were asked for then; the module still runs */
	LIVE_DRAINING,		/* the calls that are left in the buffer */
	LIVE_DUMPING,		/* the dumps that were asked for at EVENT_STOPPED */
	LIVE_STATS,
	LIVE_DONE,
};

/* What has ended the tracing, if it was neither a signal nor the COMMAND. */
enum live_ending { END_LIMIT, END_DURATION, END_OUTPUT_CLOSED, END_FAILURE };

struct live {
	struct source source;
	struct channel channel;
	struct channel stats;		/* the default channel has them in a file of their own */
	struct child child;
	struct live_settings settings;
	struct lines *lines;		/* NULL without --lines */
	struct builds builds;
	struct watchdog watchdog;	/* its lock guards all of this */
	struct strings specs;		/* those that are armed, to disable if the output stalls */
	bool disarmed;
	bool private;
	/* Adds types and tags to each event but a call. Returns 1, 0 to drop it, or -1. */
	int (*annotate)(void *owner, struct event *event);
	/* Gives the stats that replace a dropped event, until it returns false. It may be NULL. */
	bool (*insert)(void *owner, struct event *event);
	void *owner;

	enum live_phase phase;
	enum live_ending ending;
	bool failed;
	bool throttled;			/* the channel has stopped itself */
	bool idle;			/* EVENT_IDLE has been given since the last record */
	bool busy;			/* records have come since the last wait */
	bool past_stop;			/* a call that returned after the stop has been read */
	bool skipping;			/* after a second Ctrl-C, the calls left are skipped */
	uint64_t skipped;
	unsigned int since_poll;
	unsigned int dumps_due;
	int signals;
	uint64_t interrupted_ns;
	uint64_t stopped_ns;
	uint64_t deadline_ns;
	uint64_t next_tick_ns;
};

/* Opens /dev/kretstack or the default channel. Returns 0, or -1 after reporting. */
int live_open(struct live *live, const struct live_settings *settings, bool private);

/* From here on signals and --duration end the tracing. Returns 0 or -1. */
int live_begin(struct live *live);
/* They then do so even while the output is blocked. Returns 0 or -1. */
int live_guard(struct live *live);
/* Looks at signals, the COMMAND and the clock, without waiting. */
void live_poll(struct live *live);
void live_close(struct live *live);

/* Blocks the signals that end the tracing, and SIGCHLD. Returns a signalfd for them, or -1. */
int catch_signals(void);
bool stderr_is_blocked(void);

#endif
