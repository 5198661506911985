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

/**
 * ks_tracepoints_hook() - register all of several probes, or none
 * @probes: each with its tracepoint
 * @nr: how many
 * @data: their first argument; it must last until ks_tracepoints_unhook()
 * @err: why it failed
 *
 * Context: Process context.
 * Return: 0 or a negative errno.
 */
int ks_tracepoints_hook(const struct ks_tracepoint_probe *probes, size_t nr, void *data,
			struct ks_error *err)
{
	for (size_t i = 0; i < nr; i++) {
		struct tracepoint *found = ks_tracepoint_find(probes[i].name);

		if (found && !tracepoint_probe_register(found, probes[i].probe, data))
			continue;
		ks_tracepoints_unhook(probes, i, data);
		if (found)
			return ks_fail_nomem(err);
		return ks_fail(err, -EOPNOTSUPP, "this kernel has no tracepoint %s", probes[i].name);
	}
	return 0;
}

/**
 * ks_tracepoints_unhook() - undo ks_tracepoints_hook(), and wait for the probes that are running
 * @probes: as they were hooked
 * @nr: likewise
 * @data: likewise
 *
 * Context: Process context.
 */
void ks_tracepoints_unhook(const struct ks_tracepoint_probe *probes, size_t nr, void *data)
{
	for (size_t i = 0; i < nr; i++)
		tracepoint_probe_unregister(ks_tracepoint_find(probes[i].name), probes[i].probe, data);
	tracepoint_synchronize_unregister();
}
