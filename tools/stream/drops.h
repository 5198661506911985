/* SPDX-License-Identifier: GPL-2.0 */
/* The calls of a live run that the tool had no memory for. They end up in its stats. */
#ifndef KRETSTACK_STREAM_DROPS_H
#define KRETSTACK_STREAM_DROPS_H

#include "lib/map.h"
#include "lib/memory.h"
#include "lib/names.h"
#include "tree.h"

#define DROPS_REMEDY "raise --memory, probe fewer functions, or filter more"

/* All zeroes is an empty one. */
struct drops {
	struct names specs;
	struct map by_spec;		/* a uint64_t for each */
	size_t nr_probes;		/* that are armed, and whose records cannot be dropped */
};

/* Whether to refuse what would take more memory. A recording has no @drops, and loses nothing. */
static inline bool drops_are_due(const struct drops *drops)
{
	return drops && memory_level() >= MEMORY_SHORT;
}

void drops_add(struct drops *drops, const struct probe *probe, uint64_t calls);
/* These count the callees too. */
void drops_add_node(struct drops *drops, const struct node *node);
void drops_add_call(struct drops *drops, const struct call *call);
/* The module has counted them as recorded. This moves them to the dropped ones. */
void drops_settle(struct drops *drops, struct stats *stats);
/* Leaves it empty. */
void drops_free(struct drops *drops);

#endif
