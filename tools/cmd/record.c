// SPDX-License-Identifier: GPL-2.0
#include "analysis_pass.h"

struct record {
	struct consumer consumer;
	struct options options;
};

/* run_session() does the recording. */
static int ignore(struct consumer *consumer UNUSED, const struct event *event UNUSED)
{
	return 0;
}

static int choose_trees(struct consumer *consumer, struct session *session)
{
	return choose_whole_trees(&container_of(consumer, struct record, consumer)->options, session);
}

static int run(const struct options *options)
{
	struct record record = { .consumer.event = ignore, .options = *options };
	bool trees = options->tree || options->inside.count;
	struct analysis_pass pass = { .next = &record.consumer };
	int status;

	if (!trees && !options->operands.count)
		return usage_error(options, "record needs a PATTERN, or --tree");
	if (!trees && options->tree_kb)
		return usage_error(options, "--tree-size needs --tree or --inside");
	if (!options->has_output)
		return usage_error(options, "record needs -o FILE");
	record.options.has_record = true;
	record.options.record = (struct recorder_settings){
		.path = options->output.path,
		.limit = options->limit,
	};
	if (!trees)
		return run_session(&record.options, &options->session, NULL, &record.consumer);
	/* Analysing the trees saves the code that a report needs to do the same. */
	status = analyse_session(&pass, &record.options, &options->session, choose_trees);
	analysis_pass_free(&pass);
	return status;
}

const struct command command_record = {
	.name = "record",
	.usage = "[PATTERN...] [-i PATTERN... | --tree] -o FILE [OPTIONS] [-- COMMAND...]",
	.summary = "save each call to a file, for 'report' on any machine",
	.help = "With -i or --tree it saves what 'kretstack tree' would see: each call of PATTERN,\n"
		"or of any system call, with its callees. Calls that are open at the end are kept.\n",
	.examples = "  kretstack record path_openat -o opens.ks -- make\n"
		    "  kretstack record 'tcp_*' --errors --duration 1m -o \"$HOSTNAME.ks\"\n"
		    "  kretstack record --tree --args -o mount.ks -- mount /dev/sdb1 /mnt\n",
	.options = OPTS_LIVE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_LIMIT | OPTS_INSIDE |
		   OPTS_TREE | OPTS_TREE_SIZE | OPTS_WHERE | OPTS_USER,
	.run = run,
};
