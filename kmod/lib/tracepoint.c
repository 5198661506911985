// SPDX-License-Identifier: GPL-2.0

#include <linux/string.h>

#include "tracepoint.h"

struct search {
	const char *name;
	struct tracepoint *found;
};

static void consider(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

/**
 * ks_tracepoint_find() - look up a tracepoint of the kernel proper
 * @name: its name, without its system
 *
 * Context: Any.
 * Return: the tracepoint, which never goes away; or NULL.
 */
struct tracepoint *ks_tracepoint_find(const char *name)
{
	struct search search = { .name = name };

	for_each_kernel_tracepoint(consider, &search);
	return search.found;
}
