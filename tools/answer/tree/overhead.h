/* SPDX-License-Identifier: GPL-2.0 */
/* How much of a tree's time went into tracing it, as measured in the tree itself. */
#ifndef KRETSTACK_ANSWER_TREE_OVERHEAD_H
#define KRETSTACK_ANSWER_TREE_OVERHEAD_H

#include "stream/tree.h"

struct overhead {
	uint64_t calls;			/* below the root */
	uint64_t call_ns;		/* for each; 0 if they do not show it */
	uint64_t total_ns;
};

struct overhead tree_overhead(const struct tree *tree);

#endif
