// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "command.h"
#include "format/print.h"
#include "format/text.h"
#include "live/session.h"

#define CLEAR_SCREEN	"\033[H\033[J"
#define WRAP_OFF	"\033[?7l"
#define WRAP_ON		"\033[?7h"
#define DEFAULT_ROWS	24

struct counter {
	struct session *session;
	struct output out;
	uint64_t start_ns;
	unsigned int dumps;		/* asked for, and not yet ended */
	bool stopped;
	bool redraw;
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
	totals_sort(&out->totals, out->options->weight,
		    out->options->limit && out->options->limit < rows ? out->options->limit : rows);
	text_totals(&page, &out->totals);
	rendering_close(page.file);
	while (--rows && length < text.size)
		length += strcspn(text.bytes + length, "\n") + 1;
	fprintf(out->file, CLEAR_SCREEN WRAP_OFF "%.*s" WRAP_ON, (int)length, text.bytes);
	free(text.bytes);
	totals_free(&out->totals);
}

static void show(struct counter *counter, const struct ks_rec_end *end, const struct host *host)
{
	uint64_t elapsed_ns = monotonic_ns() - counter->start_ns;
	struct output *out = &counter->out;

	out->totals.first_ns = counter->start_ns + host->realtime_offset_ns;
	out->totals.last_ns = out->totals.first_ns + elapsed_ns;
	if (out->options->interval_ns)
		out->snapshot_ns = end->time_ns;
	if (counter->redraw && (!counter->stopped || counter->dumps)) {
		redraw(out, elapsed_ns);
	} else {
		if (counter->redraw)
			fputs(CLEAR_SCREEN, out->file);
		else if (out->snapshot_ns && out->format == &format_text)
			fprintf(out->file, "--- %" PRIu64 " call%s after %.1f s\n", out->totals.count,
				plural(out->totals.count), (double)elapsed_ns / NS_PER_S);
		output_totals(out, &out->totals);
	}
	output_flush(out);
}

static void follow(struct counter *counter)
{
	struct source *source = session_source(counter->session);
	struct event event;

	counter->start_ns = monotonic_ns();
	while (source_next(source, &event) > 0) {
		counter->stopped |= event.type == EVENT_STOPPED;
		/* A tick is skipped while the last one's dump is still being read. */
		if (event.type == EVENT_STOPPED || (event.type == EVENT_TICK && !counter->dumps)) {
			counter->dumps++;
			session_dump(counter->session, KS_DUMP_COUNTS);
		} else if (event.type == EVENT_END && event.end->dump == KS_DUMP_COUNTS) {
			counter->dumps--;
			show(counter, event.end, event.host);
		} else if (!output_event(&counter->out, &event)) {
			session_stop(counter->session);
		}
	}
}

static int run(const struct options *options)
{
	const struct group group = { .patterns = &options->operands };
	struct counter counter = {};
	int status, err = -1;

	if (options->interval_ns && !options->format->call)
		return usage_error(options, "--interval is for text and json, not for %s",
				   options->format->name);
	counter.session = session_open(options, MODE_COUNT);
	if (!counter.session)
		return -1;
	if (options->interval_ns)
		session_tick(counter.session, options->interval_ns);
	if (session_add(counter.session, &group) >= 0 && !output_open(&counter.out, options)) {
		counter.redraw = options->interval_ns && counter.out.terminal &&
				 options->format == &format_text;
		counter.out.totals_due = false;
		if (!session_start(counter.session))
			follow(&counter);
		err = output_close(&counter.out);
	}
	status = session_close(counter.session);
	return err ?: status;
}

const struct command command_count = {
	.name = "count",
	.usage = "PATTERN... [OPTIONS] [-- COMMAND...]",
	.summary = "add calls up by stack and outcome, in the kernel",
	.help = "Each stack is shown with its share, its outcomes and a histogram of its latency,\n"
		"in which x marks calls that failed. --limit keeps the heaviest stacks.\n",
	.examples = "  kretstack count do_filp_open --errors --interval 1s\n"
		    "  kretstack count vfs_read -d 10s --weight time -f svg -o reads.svg\n",
	.options = OPTS_LIVE | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_LIMIT | OPTS_FORMAT |
		   OPTS_LINES | OPTS_WEIGHT | OPTS_INTERVAL,
	.operand = "PATTERN",
	.run = run,
};
