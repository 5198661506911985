// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "format/print.h"
#include "format/text.h"
#include "run.h"

#define CLEAR_SCREEN	"\033[H\033[J"
#define WRAP_OFF	"\033[?7l"
#define WRAP_ON		"\033[?7h"
#define DEFAULT_ROWS	24

struct counter {
	struct consumer consumer;
	bool periodic;
	uint64_t start_ns;
	unsigned int dumps;		/* asked for, and not yet ended */
	bool stopped;
	bool redraw;
	struct totals own;		/* with --user-stack, calls are added up here */
};

/* Shows what fits the terminal: the heaviest stacks come first. */
static void redraw(struct output *out, uint64_t elapsed_ns)
{
	struct output page = *out;
	struct winsize size = {};
	struct rendering text;
	size_t rows, length = 0;

	ioctl(fileno(out->file), TIOCGWINSZ, &size);
	rows = size.ws_row ?: DEFAULT_ROWS;
	page.file = rendering_open(&text);
	fprintf(page.file, "%" PRIu64 " call%s in %zu stack%s after %.1f s; Ctrl-C prints them all\n\n",
		out->totals.count, plural(out->totals.count), out->totals.nr_paths,
		plural(out->totals.nr_paths), (double)elapsed_ns / NS_PER_S);
	totals_sort(&out->totals, out->settings.weight,
		    min_u64(out->settings.max_stacks ?: rows, rows));
	text_totals(&page, &out->totals);
	rendering_close(page.file);
	while (--rows && length < text.size)
		length += strcspn(text.bytes + length, "\n") + 1;
	fprintf(out->file, CLEAR_SCREEN WRAP_OFF "%.*s" WRAP_ON, (int)length, text.bytes);
	free(text.bytes);
	totals_free(&out->totals);
}

static void show(struct counter *counter, const struct ks_rec_end *end)
{
	uint64_t elapsed_ns = monotonic_ns() - counter->start_ns;
	struct output *out = counter->consumer.out;

	out->totals.first_ns = realtime_ns() - elapsed_ns;
	out->totals.last_ns = out->totals.first_ns + elapsed_ns;
	if (counter->periodic)
		out->snapshot_ns = end->time_ns;
	if (counter->redraw && (!counter->stopped || counter->dumps)) {
		redraw(out, elapsed_ns);
	} else {
		if (counter->redraw)
			fputs(CLEAR_SCREEN, out->file);
		else if (out->snapshot_ns && out->settings.format == &format_text)
			fprintf(out->file, "--- %" PRIu64 " call%s after %.1f s\n", out->totals.count,
				plural(out->totals.count), (double)elapsed_ns / NS_PER_S);
		output_totals(out);
	}
	output_flush(out);
}

static int begin(struct consumer *consumer)
{
	struct counter *counter = container_of(consumer, struct counter, consumer);
	struct output *out = consumer->out;

	counter->redraw = counter->periodic && out->terminal && out->settings.format == &format_text;
	counter->start_ns = monotonic_ns();
	counter->own.by = out->totals.by;
	counter->own.by_host = out->totals.by_host;
	counter->own.drops = out->totals.drops;
	out->totals_due = false;
	return 0;
}

/* Showing totals uses them up, so all but the last snapshot are copies. */
static void take_own(struct counter *counter, const struct host *host)
{
	struct totals *totals = &counter->consumer.out->totals;

	if (!counter->own.count || !counter->stopped || counter->dumps) {
		totals_add_totals(totals, &counter->own, host);
		return;
	}
	totals_free(totals);
	*totals = counter->own;
	counter->own = (struct totals){};
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct counter *counter = container_of(consumer, struct counter, consumer);

	counter->stopped |= event->type == EVENT_STOPPED;
	/* A tick is skipped while the last one's dump is still being read. */
	if (event->type == EVENT_STOPPED || (event->type == EVENT_TICK && !counter->dumps)) {
		counter->dumps++;
		return source_dump(consumer->source, KS_DUMP_COUNTS);
	}
	if (event->type == EVENT_COUNT) {
		output_event(consumer->out, event);
	} else if (event->type == EVENT_CALL) {
		totals_add_call(&counter->own, &event->call, event->host);
	} else if (event->type == EVENT_END && event->end->dump == KS_DUMP_COUNTS) {
		counter->dumps--;
		take_own(counter, event->host);
		show(counter, event->end);
	}
	return 0;
}

static int run(const struct options *options)
{
	struct session_settings settings = options->session;
	struct counter counter = { .consumer = { .begin = begin, .event = handle_event },
				   .periodic = settings.live.tick_ns };
	int status;

	if (counter.periodic && !options->output.format->call)
		return usage_error(options, "--interval is for text and json, not for %s",
				   options->output.format->name);
	/* The kernel cannot tell user stacks apart. */
	settings.channel.counting = !settings.channel.user_stacks;
	status = run_session(options, &settings, NULL, &counter.consumer);
	totals_free(&counter.own);
	return status;
}

const struct command command_count = {
	.name = "count",
	.usage = "PATTERN... [OPTIONS] [-- COMMAND...]",
	.summary = "add calls up by stack and outcome, in the kernel",
	.help = "Each stack is shown with its share, its outcomes and a histogram of its latency,\n"
		"in which x marks calls that failed. --limit keeps the heaviest stacks.\n",
	.examples = "  kretstack count path_openat --errors --interval 1s\n"
		    "  kretstack count vfs_read -d 10s --weight time -f svg -o reads.svg\n",
	.options = OPTS_LIVE | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_LIMIT | OPTS_FORMAT |
		   OPTS_LINES | OPTS_TOTALS | OPTS_INTERVAL | OPTS_WHERE | OPTS_BY | OPTS_USER,
	.operand = "PATTERN",
	.run = run,
};
