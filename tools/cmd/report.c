// SPDX-License-Identifier: GPL-2.0
#include "run.h"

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

static int run(const struct options *options)
{
	struct consumer totals = { .event = add_up, .begins_output = true };
	struct printer printer = printer_new(options);

	if (options->view == VIEW_COUNT ||
	    (options->view == VIEW_DEFAULT && !options->output.format->call))
		return run_replay(options, &options->operands, true, &totals);
	/* The losses are at the end of a recording. */
	printer.recorded = true;
	return run_replay(options, &options->operands, false, &printer.consumer);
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
		   OPTS_FORMAT | OPTS_TOTALS | OPTS_LINES,
	.operand = "FILE",
	.run = run,
};
