/* SPDX-License-Identifier: GPL-2.0 */
/* Where data goes, and in which format. */
#ifndef KRETSTACK_OUTPUT_H
#define KRETSTACK_OUTPUT_H

#include <stdio.h>

#include "model.h"
#include "options.h"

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
	void *priv;			/* the format's */
};

/*
 * A format is a file in format/ and a line in the table of output.c. Any hook
 * may be NULL. Those that return a number give 0, or -1 after reporting a failure;
 * they need not check their writes.
 */
struct format {
	const char *name;
	bool binary;			/* not for a terminal */
	int (*begin)(struct output *out);
	void (*call)(struct output *out, const struct call *call, const struct host *host);
	void (*count)(struct output *out, const struct count *count, const struct host *host);
	void (*stats)(struct output *out, const struct stats *stats, const struct host *host);
	int (*end)(struct output *out);
};

/* It ends with NULL. */
extern const struct format *const formats[];

extern const struct format format_text;
extern const struct format format_json;

const struct format *format_find(const char *name);

/* Opens --output, or standard output, and begins the format. Returns 0 or -1. */
int output_open(struct output *out, const struct options *options);

/*
 * Hands a call, count or stats event to the format, flushes on EVENT_IDLE and
 * ignores the rest. Returns false once nothing more can be written.
 */
bool output_event(struct output *out, const struct event *event);
bool output_flush(struct output *out);

/* Ends the format, so call it while the source's stacks live. Returns 0 or -1. */
int output_close(struct output *out);

#endif
