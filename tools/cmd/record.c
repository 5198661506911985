// SPDX-License-Identifier: GPL-2.0
#include "run.h"

/* run_session() does the recording. */
static int ignore(struct consumer *consumer UNUSED, const struct event *event UNUSED)
{
	return 0;
}

static int run(const struct options *options)
{
	struct consumer consumer = { .event = ignore };
	struct options recording = *options;

	if (!options->has_output)
		return usage_error(options, "record needs -o FILE");
	recording.record = (struct recorder_settings){ .path = options->output.path,
						       .limit = options->limit };
	recording.has_record = true;
	return run_session(&recording, &options->session, NULL, &consumer);
}

const struct command command_record = {
	.name = "record",
	.usage = "PATTERN... -o FILE [OPTIONS] [-- COMMAND...]",
	.summary = "save each call to a file, for 'report' on any machine",
	.examples = "  kretstack record do_filp_open -o opens.ks -- make\n"
		    "  kretstack record 'tcp_*' --errors --duration 1m -o \"$HOSTNAME.ks\"\n",
	.options = OPTS_LIVE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_LIMIT,
	.operand = "PATTERN",
	.run = run,
};
