/* SPDX-License-Identifier: GPL-2.0 */
/* Where data goes, and in which format. */
#ifndef KRETSTACK_OUTPUT_H
#define KRETSTACK_OUTPUT_H

#include <stdio.h>

#include "cmd/options.h"
#include "stream/model.h"
#include "totals.h"

struct output {
	FILE *file;
	const struct options *options;
	const struct format *format;
	bool terminal;
	bool color;
	bool closed;			/* the pipe's reader has left, which is no failure */
	bool failed;
	int task_width;			/* of the text format's first column, so far */
	char *buffer;
	bool name_hosts;		/* calls come from several */
	uint64_t snapshot_ns;		/* when the totals were taken, if there is a series */
	struct totals totals;		/* of the events that are not printed one by one */
	bool totals_due;		/* none have been printed yet */
};

/*
 * A format is a file in format/ and a line in the table of output.c. One without
 * .call shows calls as totals, and .stats may be NULL. They need not check their writes.
 */
struct format {
	const char *name;
	bool binary;			/* not for a terminal */
	bool by_host;			/* its totals keep hosts apart */
	void (*call)(struct output *out, const struct call *call, const struct host *host);
	void (*totals)(struct output *out, const struct totals *totals);
	void (*stats)(struct output *out, const struct stats *stats, const struct host *host);
};

/* It ends with NULL. */
extern const struct format *const formats[];

extern const struct format format_text;
extern const struct format format_json;
extern const struct format format_folded;
extern const struct format format_svg;
extern const struct format format_pprof;

const struct format *format_find(const char *name);

/* Opens --output, or standard output. Returns 0 or -1. */
int output_open(struct output *out, const struct options *options);

/*
 * Hands a call, count or stats event to the format or its totals, flushes on
 * EVENT_IDLE and ignores the rest. Returns false once nothing more can be written.
 */
bool output_event(struct output *out, const struct event *event);
bool output_flush(struct output *out);

/* Prints the heaviest --limit stacks of @totals, and empties them. */
void output_totals(struct output *out, struct totals *totals);

/* Prints the totals that are due, so call it before the source is closed. Returns 0 or -1. */
int output_close(struct output *out);

#endif
