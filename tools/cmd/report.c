// SPDX-License-Identifier: GPL-2.0
#include "analysis_pass.h"

static int add_up(struct consumer *consumer, const struct event *event)
{
	if (event->type == EVENT_CALL) {
		totals_add_call(&consumer->out->totals, &event->call, event->host);
	} else if (event->type == EVENT_STOPPED) {
		/* Only now is it certain that no file is refused. */
		output_begin(consumer->out);
		output_totals(consumer->out);
	}
	return 0;
}

static int replay_analysed(const struct options *options, bool sequential, struct analysis_pass *pass)
{
	int status = analyse_replay(pass, options, sequential);

	analysis_pass_free(pass);
	return status;
}

static int run(const struct options *options)
{
	const struct format *format = options->output.format;
	struct consumer totals = { .event = add_up, .begins_output = true };
	struct printer printer = printer_new(options);
	struct analysis_pass pass = { .next = &printer.consumer };
	struct filter outcomes = filter_of_outcomes(&options->filter);
	enum view view = options->view;

	if (options->probe.by.count && view != VIEW_DEFAULT && view != VIEW_COUNT)
		return usage_error(options, "--by is for --view count");
	if (options->probe.by.count)
		view = VIEW_COUNT;
	if ((view == VIEW_COUNT && !format->totals) ||
	    ((view == VIEW_WHY || view == VIEW_INFLIGHT) && format != &format_text &&
	     format != &format_json))
		return usage_error(options, "that --view cannot be written as %s", format->name);
	if ((options->no_rerun || options->verbose) && view != VIEW_WHY)
		return usage_error(options, "--%s is for --view why", options->verbose ? "verbose" : "no-rerun");
	if (view == VIEW_WHY)
		return why_report(options);
	if (view == VIEW_INFLIGHT)
		return inflight_report(options);
	if (view == VIEW_COUNT || (view == VIEW_DEFAULT && !format->call))
		return replay_analysed(options, true, &(struct analysis_pass){ .next = &totals });
	/* The losses are at the end of a recording. */
	printer.recorded = true;
	printer.wants_trees = view == VIEW_TREE;
	if (view == VIEW_TRACE)
		return run_replay(options, &options->operands, false, &printer.consumer);
	printer.filter = &outcomes;
	printer.trees = &pass;
	return replay_analysed(options, false, &pass);
}

const struct command command_report = {
	.name = "report",
	.usage = "FILE... [OPTIONS]",
	.summary = "show recordings as a live command would have; needs no root",
	.help = "Calls of several recordings are merged by time, and their totals by the names\n"
		"in their stacks. FILE may be - for standard input.\n",
	.examples = "  kretstack report opens.ks --errno EACCES\n"
		    "  kretstack report *.ks --view count -n 10\n"
		    "  kretstack report fsync.ks --view tree --min-time 100ms\n"
		    "  kretstack report *.ks -f svg -o opens.svg\n",
	.options = OPTS_VIEW | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_TASK | OPTS_LIMIT | OPTS_OUTPUT |
		   OPTS_FORMAT | OPTS_TOTALS | OPTS_TIMELINE | OPTS_LINES | OPTS_ALL | OPTS_MAX_DEPTH |
		   OPTS_WHERE | OPTS_BY | OPTS_VERBOSE,
	.operand = "FILE",
	.run = run,
};
