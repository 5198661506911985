/* SPDX-License-Identifier: GPL-2.0 */
/* Where data goes, and in which format. */
#ifndef KRETSTACK_FORMAT_OUTPUT_H
#define KRETSTACK_FORMAT_OUTPUT_H

#include <stdio.h>

#include "recording/outfile.h"
#include "stream/flaws.h"
#include "totals.h"

enum color { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

struct output_settings {
	const char *path;		/* NULL for standard output */
	const struct format *format;
	enum color color;
	enum weight weight;
	bool has_weight;		/* if not, trees are weighed by time */
	uint64_t max_stacks;		/* in totals; 0 for all */
	const struct strings *by;	/* what splits the totals; may be NULL */
	bool lines;			/* source lines were asked for */
	bool name_hosts;		/* calls come from several hosts */
};

struct output {
	FILE *file;
	struct output_settings settings;
	struct outfile outfile;
	bool begun;
	bool terminal;
	bool color;
	bool closed;			/* the pipe's reader has left, which is no failure */
	bool failed;
	int task_width;			/* of the text format's first column, so far */
	char *buffer;
	void *state;			/* the format's own, from .begin to .end */
	uint64_t snapshot_ns;		/* when the totals were taken, if there is a series */
	struct totals totals;		/* of the events that are not printed one by one */
	bool totals_due;		/* none have been printed yet */
	struct flaws flaws;		/* all are known by the time of .totals and .end */
};

/*
 * A format is a file in format/ and a line in the table of output.c. Its functions need
 * not check their writes, and all but one may be NULL. Without .call, calls are
 * added up and given to .totals just before .end.
 */
struct format {
	const char *name;
	bool binary;			/* not for a terminal */
	bool by_host;			/* its totals keep hosts apart */
	void (*begin)(struct output *out);
	void (*call)(struct output *out, const struct call *call, const struct host *host);
	void (*totals)(struct output *out, const struct totals *totals);
	void (*stats)(struct output *out, const struct stats *stats, const struct host *host);
	/* Calls have gone unseen and uncounted. */
	void (*blind)(struct output *out, const struct host *host, const char *reason);
	void (*end)(struct output *out);
};

/* It ends with NULL. */
extern const struct format *const formats[];

extern const struct format format_text;
extern const struct format format_json;
extern const struct format format_folded;
extern const struct format format_svg;
extern const struct format format_pprof;
extern const struct format format_perfetto;

/* Opens the file, or standard output. Returns 0 or -1. */
int output_open(struct output *out, const struct output_settings *settings);

/* Call it once, before writing. A file keeps its old contents until then. */
void output_begin(struct output *out);

/*
 * Hands a call, count, stats, channel or flaw event to the format or its totals,
 * flushes on EVENT_IDLE and ignores the rest. Returns false once writing has failed.
 */
bool output_event(struct output *out, const struct event *event);
bool output_flush(struct output *out);
/* After writing to out->file directly: notices a failure, and then returns false. */
bool output_check(struct output *out);

/* Prints the heaviest stacks of out->totals, and empties them. */
void output_totals(struct output *out);

/* Ends the format if it has begun, so call it before the source is closed. Returns 0 or -1. */
int output_close(struct output *out);

#endif
