// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

const struct command *const commands[] = {
	&command_read,
	&command_trace,
	&command_count,
	&command_why,
	&command_tree,
	&command_leaks,
	&command_fail,
	&command_inflight,
	&command_record,
	&command_report,
	&command_list,
	&command_doctor,
	NULL,
};

const struct command *command_find(const char *name)
{
	for (size_t i = 0; commands[i]; i++)
		if (!strcmp(commands[i]->name, name))
			return commands[i];
	return NULL;
}

int usage_error(const struct options *options, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	fail("%s; see 'kretstack %s --help'", text, options->command->name);
	free(text);
	return EXIT_USAGE;
}
