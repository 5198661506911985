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
	&format_perfetto,
	NULL,
};

static bool wants_color(const struct output *out)
{
	const char *no_color = getenv("NO_COLOR");
	const char *term = getenv("TERM");

	if (out->settings.color != COLOR_AUTO)
		return out->settings.color == COLOR_ALWAYS;
	return out->terminal && !(no_color && *no_color) && !(term && !strcmp(term, "dumb"));
}

static const char *name_of(const struct output *out)
{
	return out->settings.path ?: "standard output";
}

int output_open(struct output *out, const struct output_settings *settings)
{
	int ret = 0;

	*out = (struct output){ .settings = *settings };
	/* A stream of its own even for standard output, so that its buffer can be freed. */
	if (settings->path)
		ret = outfile_open(&out->outfile, settings->path, false);
	else
		out->outfile.fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	if (ret > 0)
		return -1;
	out->file = out->outfile.fd < 0 ? NULL : fdopen(out->outfile.fd, "w");
	if (!out->file)
		return fail("cannot write to %s: %m", name_of(out));
	out->buffer = xcalloc(1, BUFFER_SIZE);
	setvbuf(out->file, out->buffer, _IOFBF, BUFFER_SIZE);
	out->terminal = isatty(fileno(out->file));
	out->color = wants_color(out);
	out->totals.by = settings->by;
	out->totals.by_host = out->settings.format->by_host;

	if (!out->settings.format->binary || !out->terminal)
		return 0;
	fail("%s is a binary format: name a file with -o", out->settings.format->name);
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

void output_begin(struct output *out)
{
	int ret = out->settings.path ? outfile_begin(&out->outfile) : 0;

	if (ret < 0)
		write_failed(out);
	out->failed |= ret > 0;
	out->begun = true;
	out->totals_due = !out->settings.format->call;
	if (out->settings.format->begin)
		out->settings.format->begin(out);
}

bool output_check(struct output *out)
{
	if (ferror_unlocked(out->file))
		write_failed(out);
	return !out->closed && !out->failed;
}

bool output_flush(struct output *out)
{
	fflush(out->file);
	return output_check(out);
}

static void print_blindness(struct output *out, const struct event *event)
{
	if (event->channel->rec.flags & KS_CHANNEL_BLIND)
		out->settings.format->blind(out, event->host, "probes were switched off, so calls went unseen");
	if (event->channel->rec.flags & KS_CHANNEL_THROTTLED)
		out->settings.format->blind(out, event->host, "tracing stopped early to spare the CPU");
}

bool output_event(struct output *out, const struct event *event)
{
	const struct format *format = out->settings.format;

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
	else if (event->type == EVENT_CHANNEL && format->blind)
		print_blindness(out, event);
	else if (event->type == EVENT_FLAW)
		flaws_add(&out->flaws, event->flaw);
	else if (event->type == EVENT_IDLE)
		fflush(out->file);
	return output_check(out);
}

void output_totals(struct output *out)
{
	struct totals *totals = &out->totals;

	if (out->settings.lines && totals->kernels.count > 1)
		warning("totals of different kernels have no source lines: report on one at a time");
	if (totals->has_trees && !out->settings.has_weight)
		out->settings.weight = WEIGHT_TIME;
	if (out->settings.weight == WEIGHT_TIME && !out->settings.format->call)
		out->settings.weight = WEIGHT_SELF;
	totals_sort(totals, out->settings.weight, out->settings.max_stacks);
	out->settings.format->totals(out, totals);
	out->totals_due = false;
	totals_free(totals);
}

int output_close(struct output *out)
{
	if (out->totals_due)
		output_totals(out);
	if (out->begun && out->settings.format->end)
		out->settings.format->end(out);
	totals_free(&out->totals);
	flaws_free(&out->flaws);
	output_flush(out);
	if (fclose(out->file))
		write_failed(out);
	if (!out->begun)
		outfile_abandon(&out->outfile);
	free(out->buffer);
	return out->failed ? -1 : 0;
}
