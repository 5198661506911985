// SPDX-License-Identifier: GPL-2.0
#include "analysis_pass.h"

/* For the other trees that are open or unread beside one of --tree-size. */
#define SPARE_KB (16 * 1024)

uint32_t memory_for_trees(const struct options *options)
{
	return options->tree_kb ? options->tree_kb + SPARE_KB : 0;
}

int choose_whole_trees(const struct options *options, struct session *session)
{
	struct tree_settings trees = {
		.entries = &options->operands,
		.inside = &options->inside,
		.callee_args = options->probe.args,
		.tree_max_kb = options->tree_kb,
		.tree_kb = memory_for_trees(options),
	};

	return session_add_trees(session, &trees);
}

struct tree_command {
	struct printer printer;
	const struct options *options;
};

static int choose(struct consumer *consumer, struct session *session)
{
	struct tree_command *command = container_of(consumer, struct tree_command, printer.consumer);

	return choose_whole_trees(command->options, session);
}

static int run(const struct options *options)
{
	struct tree_command command = { printer_new(options), options };
	struct analysis_pass pass = { .next = &command.printer.consumer };
	struct filter outcomes = filter_of_outcomes(&options->filter);
	int status;

	command.printer.trees = &pass;
	command.printer.filter = &outcomes;
	status = analyse_session(&pass, options, &options->session, choose);
	analysis_pass_free(&pass);
	return status;
}

const struct command command_tree = {
	.name = "tree",
	.usage = "[ENTRY...] [-i PATTERN...] [OPTIONS] [-- COMMAND...]",
	.summary = "show what ran inside a call, what it returned and where the time went",
	.help = "Prints each call of ENTRY, or of any system call, with all the functions that it\n"
		"called, or with those of -i. Filters choose among the calls of ENTRY, in the\n"
		"kernel. Repeats and short branches are folded; * marks the slowest path and\n"
		"! the failing one.\n",
	.examples = "  kretstack tree fsync --min-time 100ms -p \"$(pidof postgres)\"\n"
		    "  kretstack tree openat --errors --args -- cat /no/such/file\n"
		    "  kretstack tree vfs_write -i 'ext4:*' -f perfetto -o writes.json -d 5s\n",
	.options = OPTS_LIVE | OPTS_INSIDE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_LIMIT |
		   OPTS_FORMAT | OPTS_LINES | OPTS_TOTALS | OPTS_TIMELINE | OPTS_ALL |
		   OPTS_MAX_DEPTH | OPTS_TREE_SIZE | OPTS_RECORD | OPTS_WHERE | OPTS_USER,
	.run = run,
};
