// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "live/follow.h"
#include "live/session.h"

static int trace(struct session *session, const struct options *options)
{
	const struct group group = { .patterns = &options->operands };
	struct output out;

	if (session_add(session, &group) < 0 || output_open(&out, options))
		return -1;
	if (!session_start(session))
		return follow(session_source(session), &out, NULL);
	out.totals_due = false;
	output_close(&out);
	return 0;
}

static int run(const struct options *options)
{
	struct session *session = session_open(options, MODE_STREAM);
	int status, result;

	if (!session)
		return -1;
	result = trace(session, options);
	status = session_close(session);
	return result ?: status;
}

const struct command command_trace = {
	.name = "trace",
	.usage = "PATTERN... [OPTIONS] [-- COMMAND...]",
	.summary = "show each call as it returns, with its value and the stack it was entered on",
	.help = "A PATTERN is [MODULE:]FUNCTION[@ADDRESS], and its names may be globs. With a\n"
		"COMMAND, only that and its children are traced, until it exits.\n",
	.examples = "  kretstack trace do_sys_openat2 --args --errors -- cat /no/such/file\n"
		    "  kretstack trace 'tcp_v4_*' -x tcp_v4_rcv --min-time 1ms -d 10s -f json\n"
		    "  kretstack trace 'dummy:*' -- modprobe dummy\n",
	.options = OPTS_LIVE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_LIMIT | OPTS_FORMAT |
		   OPTS_LINES | OPTS_WEIGHT,
	.operand = "PATTERN",
	.run = run,
};
