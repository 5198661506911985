/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of a tree as text. text.c chooses which to print. */
#ifndef KRETSTACK_ANSWER_TREE_LINE_H
#define KRETSTACK_ANSWER_TREE_LINE_H

#include "fold.h"
#include "format/output.h"

struct line {
	const struct repeat *repeat;
	bool slowest;			/* it is on the path that takes the most time */
	bool open;			/* what is below it follows */
};

void line_print_heading(struct output *out);
void line_print(struct output *out, const struct tree *tree, const struct line *line);
/* One line for @count short repeats that follow one another. */
void line_print_short(struct output *out, const struct repeat *repeats, size_t count);
/* The last line below @repeat, if it has lost callees. */
void line_print_lost(struct output *out, const struct repeat *repeat);

#endif
