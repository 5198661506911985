// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "drops.h"
#include "lib/util.h"

/* Dropping allocates nothing, so this has the heap measured again now and then. */
#define DROP_CHARGE 256

static uint64_t *count_of(struct drops *drops, const char *spec)
{
	uintptr_t key = (uintptr_t)names_intern(&drops->specs, spec);
	uint64_t *count = map_get(&drops->by_spec, key);

	if (!count) {
		count = xcalloc(1, sizeof(*count));
		map_put(&drops->by_spec, key, count);
	}
	return count;
}

void drops_add(struct drops *drops, const struct probe *probe, uint64_t calls)
{
	*count_of(drops, probe->spec) += calls;
	memory_charge(DROP_CHARGE);
}

void drops_add_node(struct drops *drops, const struct node *node)
{
	for (const struct node *below = node; below < node_end(node); below++)
		if (node_is_call(below))
			drops_add(drops, below->probe, 1);
}

void drops_add_call(struct drops *drops, const struct call *call)
{
	if (call->tree)
		drops_add_node(drops, tree_root(call->tree));
	else
		drops_add(drops, call->probe, 1);
}

void drops_settle(struct drops *drops, struct stats *stats)
{
	uint64_t *count;

	if (!drops->by_spec.count)
		return;
	count = count_of(drops, stats->spec);
	stats->dropped_memory = min_u64(*count, stats->recorded);
	stats->recorded -= stats->dropped_memory;
	stats->dropped += stats->dropped_memory;
	*count -= stats->dropped_memory;
}

void drops_free(struct drops *drops)
{
	map_free(&drops->by_spec, free);
	names_free(&drops->specs);
}
