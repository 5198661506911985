// SPDX-License-Identifier: GPL-2.0

#include "capture/watch.h"
#include "frees.h"
#include "lib/tracepoint.h"

static struct {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
} events[] = {
	{ "kfree", ks_watch_on_kfree },
	{ "kmem_cache_free", ks_watch_on_cache_free },
	{ "mm_page_free", ks_watch_on_page_free },
	{ "percpu_free_percpu", ks_watch_on_percpu_free },
};

static void unhook_first(struct ks_policy *policy, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		tracepoint_probe_unregister(events[i].tracepoint, events[i].probe, policy);
	tracepoint_synchronize_unregister();
}

/**
 * ks_frees_hook() - begin to record the freeing of a channel's watched addresses
 * @policy: of a spec with scope=allocate; it must last until ks_frees_unhook()
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_frees_hook(struct ks_policy *policy, struct ks_error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		events[i].tracepoint = ks_tracepoint_find(events[i].name);
		if (!events[i].tracepoint)
			return ks_fail(err, -EOPNOTSUPP, "this kernel has no tracepoint %s",
				       events[i].name);
	}

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		if (tracepoint_probe_register(events[i].tracepoint, events[i].probe, policy)) {
			unhook_first(policy, i);
			return ks_fail_nomem(err);
		}
	}
	return 0;
}

/**
 * ks_frees_unhook() - undo ks_frees_hook(), and wait for the probes that are running
 * @policy: as it was hooked
 *
 * Context: under ks_config_lock.
 */
void ks_frees_unhook(struct ks_policy *policy)
{
	unhook_first(policy, ARRAY_SIZE(events));
}
