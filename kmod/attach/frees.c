// SPDX-License-Identifier: GPL-2.0

#include "capture/watch.h"
#include "frees.h"
#include "lib/tracepoint.h"

static const struct ks_tracepoint_probe probes[] = {
	{ "kfree", ks_watch_on_kfree },
	{ "kmem_cache_free", ks_watch_on_cache_free },
	{ "mm_page_free", ks_watch_on_page_free },
	{ "percpu_free_percpu", ks_watch_on_percpu_free },
};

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
	return ks_tracepoints_hook(probes, ARRAY_SIZE(probes), policy, err);
}

/**
 * ks_frees_unhook() - undo ks_frees_hook(), and wait for the probes that are running
 * @policy: as it was hooked
 *
 * Context: under ks_config_lock.
 */
void ks_frees_unhook(struct ks_policy *policy)
{
	ks_tracepoints_unhook(probes, ARRAY_SIZE(probes), policy);
}
