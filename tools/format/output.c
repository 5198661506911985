// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "output.h"

#define BUFFER_SIZE (128UL * 1024)

const struct format *const formats[] = {
	&format_text,
	&format_json,
	&format_folded,
	&format_svg,
	&format_pprof,
	NULL,
};

const struct format *format_find(const char *name)
{
	for (size_t i = 0; formats[i]; i++)
		if (!strcmp(formats[i]->name, name))
			return formats[i];
	return NULL;
}

static bool wants_color(const struct output *out)
{
	const char *no_color = getenv("NO_COLOR");
	const char *term = getenv("TERM");

	if (out->options->color != COLOR_AUTO)
		return out->options->color == COLOR_ALWAYS;
	return out->terminal && !(no_color && *no_color) && !(term && !strcmp(term, "dumb"));
}

static const char *name_of(const struct output *out)
{
	return out->options->output ?: "standard output";
}

/* A stream of its own even for standard output, so that its buffer can be freed. */
static FILE *open_stream(const char *path)
{
	int fd;

	if (path)
		return fopen(path, "we");
	fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	return fd < 0 ? NULL : fdopen(fd, "w");
}

int output_open(struct output *out, const struct options *options)
{
	*out = (struct output){ .options = options, .format = options->format };
	out->file = open_stream(options->output);
	if (!out->file)
		return fail("cannot write to %s: %m", name_of(out));
	out->buffer = xcalloc(1, BUFFER_SIZE);
	setvbuf(out->file, out->buffer, _IOFBF, BUFFER_SIZE);
	out->terminal = isatty(fileno(out->file));
	out->color = wants_color(out);
	out->totals.by_host = out->format->by_host;
	out->totals_due = !out->format->call;

	if (!out->format->binary || !out->terminal)
		return 0;
	fail("%s is a binary format: name a file with -o", out->format->name);
	fclose(out->file);
	free(out->buffer);
	return -1;
}

static void write_failed(struct output *out)
{
	if (out->closed || out->failed)
		return;
	out->closed = errno == EPIPE;
	out->failed = !out->closed;
	if (out->failed)
		fail("cannot write to %s: %m", name_of(out));
}

static bool is_writable(struct output *out)
{
	if (ferror_unlocked(out->file))
		write_failed(out);
	return !out->closed && !out->failed;
}

bool output_flush(struct output *out)
{
	fflush(out->file);
	return is_writable(out);
}

bool output_event(struct output *out, const struct event *event)
{
	const struct format *format = out->format;

	if (out->closed || out->failed)
		return false;
	if (event->type == EVENT_CALL && format->call)
		format->call(out, &event->call, event->host);
	else if (event->type == EVENT_CALL)
		totals_add_call(&out->totals, &event->call, event->host);
	else if (event->type == EVENT_COUNT)
		totals_add_count(&out->totals, &event->count, event->host);
	else if (event->type == EVENT_STATS && format->stats)
		format->stats(out, &event->stats, event->host);
	else if (event->type == EVENT_IDLE)
		fflush(out->file);
	return is_writable(out);
}

void output_totals(struct output *out, struct totals *totals)
{
	if (out->options->lines && totals->kernels.count > 1)
		warning("totals of different kernels have no source lines: report on one at a time");
	totals_sort(totals, out->options->weight, out->options->limit);
	out->format->totals(out, totals);
	out->totals_due = false;
	totals_free(totals);
}

int output_close(struct output *out)
{
	if (out->totals_due)
		output_totals(out, &out->totals);
	totals_free(&out->totals);
	output_flush(out);
	if (fclose(out->file))
		write_failed(out);
	free(out->buffer);
	return out->failed ? -1 : 0;
}
