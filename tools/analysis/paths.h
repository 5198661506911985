/* SPDX-License-Identifier: GPL-2.0 */
/* The paths through its function that one call can have taken. */
#ifndef KRETSTACK_ANALYSIS_PATHS_H
#define KRETSTACK_ANALYSIS_PATHS_H

#include "graph.h"

struct paths {
	struct terms terms;
	struct evidence evidence;
	struct walk walk;
	struct graph graph;
	uint64_t sources;	/* of the goal, where it is returned */
	/*
	 * If the goal may be an untraced callee's, as one's in lib/: the paths that go into those
	 * too. What such a callee returned has its source, besides the one inside it. Or NULL.
	 */
	struct paths *inner;
};

/*
 * Follows the result of @goal through @call. Returns NULL if the code is missing, or if no path
 * fits the evidence.
 */
struct paths *paths_of(struct analysis *analysis, const struct node *call, const struct node *goal);
/* What @paths->inner has not ruled out. */
uint64_t paths_sources(const struct paths *paths);
/* After a fault on a user's address, code goes on where no jump leads, and no walk finds that. */
bool paths_may_miss_fault(const struct paths *paths);
/* It failed with EFAULT, and the tree would not have a fault in it. */
bool paths_may_hide_fault(const struct paths *paths);
/* @paths may be NULL. */
void paths_free(struct paths *paths);

#endif
