/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommands. Each is a file in cmd/ and a line in the table of command.c. */
#ifndef KRETSTACK_CMD_COMMAND_H
#define KRETSTACK_CMD_COMMAND_H

#include "options.h"

#define EXIT_USAGE	2
/* Of the commands that give a verdict. */
#define EXIT_FOUND	3
#define EXIT_UNSURE	4

struct command {
	const char *name;
	const char *usage;		/* what follows the name */
	const char *summary;		/* one line, in lower case */
	const char *help;		/* a paragraph or NULL; lines end in a newline */
	const char *examples;		/* lines, indented by two, that end in a newline */
	unsigned int options;		/* enum option_set */
	const char *operand;		/* such as "PATTERN" if it needs one; otherwise NULL */
	bool no_operands;
	bool is_for_root;		/* it does not ask sudo for a user's COMMAND */
	/* Returns the exit status, or -1 after a failure: main() makes that 1 or 125. */
	int (*run)(const struct options *options);
};

/* It ends with NULL. */
extern const struct command *const commands[];

extern const struct command command_read, command_trace, command_count;
extern const struct command command_why, command_tree, command_leaks, command_fail, command_inflight;
extern const struct command command_record, command_report, command_list, command_doctor;

const struct command *command_find(const char *name);

/* Reports wrong usage, points at --help, and returns the exit status for it. */
PRINTF_LIKE(2, 3) int usage_error(const struct options *options, const char *format, ...);

#endif
