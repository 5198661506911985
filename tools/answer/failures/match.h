/* SPDX-License-Identifier: GPL-2.0 */
/* Compares the calls of two runs. A module may be elsewhere the second time, so no address counts. */
#ifndef KRETSTACK_ANSWER_WHY_MATCH_H
#define KRETSTACK_ANSWER_WHY_MATCH_H

#include "stream/tree.h"

/* Each implies those before it. */
enum likeness {
	OTHER_FUNCTION,
	SAME_FUNCTION,
	SIMILAR_STRINGS,	/* as the names of two temporary files are */
	SAME_STRINGS,
	SAME_ARGUMENTS,		/* but for pointers */
};

enum likeness roots_likeness(const struct tree *a, const struct tree *b);

bool same_place(const struct frame *a, const struct frame *b);

/* Whether they, and all the calls around them, came from the same places and ended alike. */
bool same_path(const struct node *a, const struct node *b);

/* The last call in @tree with the same path as @node; or NULL. */
const struct node *find_same_call(const struct tree *tree, const struct node *node);

/* Whether the kernel said the same in both calls. */
bool messages_agree(const struct node *a, const struct node *b);

#endif
