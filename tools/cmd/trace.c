// SPDX-License-Identifier: GPL-2.0
#include "run.h"

static int run(const struct options *options)
{
	struct printer printer = printer_new(options);

	return run_session(options, &options->session, NULL, &printer.consumer);
}

const struct command command_trace = {
	.name = "trace",
	.usage = "PATTERN... [OPTIONS] [-- COMMAND...]",
	.summary = "show each call as it returns, with its value and the stack it was entered on",
	.help = "A PATTERN is [MODULE:]FUNCTION[@ADDRESS], and its names may be globs; or source\n"
		"files, as in ':fs/ext4/*.c' and 'ext4::inode.c'.\n"
		"With a COMMAND, only that and its children are traced, until it exits.\n",
	.examples = "  kretstack trace do_sys_openat2 --args --errors -- cat /no/such/file\n"
		    "  kretstack trace 'tcp_v4_*' -x tcp_v4_rcv --min-time 1ms -d 10s -f json\n"
		    "  kretstack trace 'dummy:*' -- modprobe dummy\n",
	.options = OPTS_LIVE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_LIMIT | OPTS_FORMAT |
		   OPTS_LINES | OPTS_TOTALS | OPTS_TIMELINE | OPTS_WHERE | OPTS_USER,
	.operand = "PATTERN",
	.run = run,
};
