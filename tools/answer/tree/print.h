/* SPDX-License-Identifier: GPL-2.0 */
/* Prints a call with its tree. */
#ifndef KRETSTACK_ANSWER_TREE_PRINT_H
#define KRETSTACK_ANSWER_TREE_PRINT_H

#include "format/output.h"
#include "stream/tree.h"

struct tree_view {
	uint32_t max_depth;		/* 0 for any */
	bool all;			/* a line for each call */
};

static inline bool view_shows_children(const struct tree_view *view, const struct node *node)
{
	return !view->max_depth || node->depth < view->max_depth;
}

/* In both, @root has a tree. @origin is where its error began, or NULL. */
void tree_print_text(struct output *out, const struct tree_view *view, const struct call *root,
		     const struct host *host, const struct node *origin);
void tree_print_json(struct output *out, const struct tree_view *view, const struct call *root,
		     const struct host *host);

#endif
