// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "command.h"
#include "format/output.h"
#include "live/summary.h"
#include "recording/replay.h"

struct report {
	const struct options *options;
	struct lines *lines;
	struct replay *replays;		/* one for each file */
	size_t nr_replays;
	struct output out;
};

static int open_replay(struct report *report, size_t index)
{
	return replay_open(&report->replays[index], report->options->operands.items[index],
			   &report->options->filter, report->lines);
}

static int open_output(struct report *report)
{
	if (output_open(&report->out, report->options))
		return -1;
	report->out.name_hosts = report->nr_replays > 1;
	return 0;
}

/* Prints each recording's stats and their sum, and closes the output. */
static int finish(struct report *report)
{
	struct summary summary = {};
	bool any = false;
	int err;

	for (size_t i = 0; i < report->nr_replays; i++) {
		const struct replay *replay = &report->replays[i];

		for (size_t at = 0; at < replay->nr_stats; at++) {
			struct event event = { .type = EVENT_STATS, .host = &replay->host,
					       .stats = replay->stats[at] };

			output_event(&report->out, &event);
			summary_add(&summary, &event);
			any = true;
		}
	}
	err = output_close(&report->out);
	if (any && !err && !report->out.closed)
		summary_print(&summary);
	summary_free(&summary);
	return err;
}

/* One file at a time, so that any number of them fit in memory. */
static int add_up(struct report *report, struct totals *totals)
{
	for (size_t i = 0; i < report->nr_replays; i++) {
		struct replay *replay = &report->replays[i];
		int err = open_replay(report, i);

		for (; !err && replay->has_call; err = replay_advance(replay))
			totals_add_call(totals, &replay->call.call, replay->call.host);
		if (err)
			return -1;
		replay_end(replay);
	}
	return 0;
}

static int view_count(struct report *report)
{
	struct totals totals = { .by_host = report->options->format->by_host };

	if (add_up(report, &totals) || open_output(report)) {
		totals_free(&totals);
		return -1;
	}
	output_totals(&report->out, &totals);
	return finish(report);
}

static uint64_t wall_time(const struct replay *replay)
{
	return replay->call.call.return_ns + replay->host.realtime_offset_ns;
}

static struct replay *earliest(const struct report *report)
{
	struct replay *first = NULL;

	for (size_t i = 0; i < report->nr_replays; i++) {
		struct replay *replay = &report->replays[i];

		if (replay->has_call && (!first || wall_time(replay) < wall_time(first)))
			first = replay;
	}
	return first;
}

static int view_trace(struct report *report)
{
	uint64_t left = report->options->limit ?: UINT64_MAX;
	int err = 0;

	for (size_t i = 0; i < report->nr_replays; i++)
		if (open_replay(report, i))
			return -1;
	if (open_output(report))
		return -1;
	/* It reads on past the limit, since the losses are at the end. */
	for (struct replay *next; !err && (next = earliest(report)); err = replay_advance(next)) {
		if (left && !output_event(&report->out, &next->call))
			break;
		left -= left != 0;
	}
	return finish(report) ?: err;
}

static int check_output(const struct options *options)
{
	struct stat output, input;

	if (!options->output || stat(options->output, &output))
		return 0;
	for (size_t i = 0; i < options->operands.count; i++)
		if (!stat(options->operands.items[i], &input) && input.st_dev == output.st_dev &&
		    input.st_ino == output.st_ino)
			return fail("-o %s would overwrite a recording that is being read",
				    options->output);
	return 0;
}

static int run(const struct options *options)
{
	struct report report = { .options = options, .nr_replays = options->operands.count };
	bool counting = options->view == VIEW_DEFAULT ? !options->format->call :
							options->view == VIEW_COUNT;
	int err;

	if (check_output(options))
		return -1;
	if (options->lines) {
		report.lines = lines_open(options);
		if (!report.lines)
			return -1;
	}
	signal(SIGPIPE, SIG_IGN);
	report.replays = xcalloc(report.nr_replays, sizeof(*report.replays));
	err = counting ? view_count(&report) : view_trace(&report);
	for (size_t i = 0; i < report.nr_replays; i++)
		replay_close(&report.replays[i]);
	free(report.replays);
	lines_close(report.lines);
	return err;
}

const struct command command_report = {
	.name = "report",
	.usage = "FILE... [OPTIONS]",
	.summary = "show recordings as 'trace' or 'count' would have; needs no root",
	.help = "Calls of several recordings are merged by time, and their totals by the names\n"
		"in their stacks. FILE may be - for standard input.\n",
	.examples = "  kretstack report opens.ks --errno EACCES\n"
		    "  kretstack report *.ks --view count -n 10\n"
		    "  kretstack report *.ks -f svg -o opens.svg\n",
	.options = OPTS_VIEW | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_TASK | OPTS_LIMIT | OPTS_OUTPUT |
		   OPTS_FORMAT | OPTS_WEIGHT | OPTS_LINES,
	.operand = "FILE",
	.run = run,
};
