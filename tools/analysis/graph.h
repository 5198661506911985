/* SPDX-License-Identifier: GPL-2.0 */
/* The paths of a finished walk that fit all of the evidence. */
#ifndef KRETSTACK_ANALYSIS_GRAPH_H
#define KRETSTACK_ANALYSIS_GRAPH_H

#include "walk.h"

struct graph {
	struct block **blocks;	/* the live ones in post-order, so the entry block is last */
	size_t count;
};

/*
 * The walk could use a value only once it had come to the step that has it. This gives those
 * values to their terms, and removes the edges that they rule out.
 */
struct graph graph_of(struct walk *walk, struct terms *terms);
void graph_free(struct graph *graph);

static inline bool edge_is_live(const struct edge *edge)
{
	return edge->to && edge->to->live;
}

/* The open branch by which all live paths from @block's dominator come to it; or NULL. */
const struct edge *branch_into(const struct block *block);

#endif
