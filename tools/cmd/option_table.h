/* SPDX-License-Identifier: GPL-2.0 */
/* The options of all commands. To add one, give it a field and a row in option_table.c. */
#ifndef KRETSTACK_CMD_OPTION_TABLE_H
#define KRETSTACK_CMD_OPTION_TABLE_H

#include "options.h"

struct option_row;

/* An option as it was typed. */
struct option_value {
	const struct option_row *row;
	struct options *options;
	void *field;			/* the row's field in @options */
	const char *text;		/* NULL for a flag */
};

struct option_row {
	const char *name;
	int letter;			/* or 0 */
	unsigned int sets;		/* enum option_set; 0 if every command takes it */
	const char *value;		/* its name in --help; NULL for a flag */
	const char *help;
	/* Returns false if the text is not valid. */
	bool (*set)(const struct option_value *value);
	size_t offset;			/* of the field */
	const char *expected;		/* completes "--NAME takes ..."; NULL if set() reports */
	uint64_t min, max;		/* of a number */
	bool list;			/* set() is called for each word of the value */
};

/* It ends with a row that has no name. Of rows with one letter, the first that fits counts. */
extern const struct option_row option_table[];

#endif
