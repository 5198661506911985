// SPDX-License-Identifier: GPL-2.0

#include <linux/jhash.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "site.h"

#define MAX_SITES	(1 << 18)

/**
 * ks_sites_init() - make an empty set
 * @sites: all zeroes
 *
 * Context: Process context.
 */
void ks_sites_init(struct ks_sites *sites)
{
	xa_init(&sites->by_id);
	hash_init(sites->by_name);
}

/* A module's function is the same one wherever the module is loaded. */
static bool site_equal(const struct ks_site *a, const struct ks_site *b)
{
	return a->flags == b->flags && a->ret == b->ret &&
	       !memcmp(&a->plans, &b->plans, sizeof(a->plans)) &&
	       (!(a->flags & KS_PROBE_AMBIGUOUS) || a->addr == b->addr) &&
	       !memcmp(&a->args, &b->args, sizeof(a->args)) && !strcmp(a->function, b->function) &&
	       !strcmp(a->module, b->module) && !strcmp(a->spec, b->spec);
}

static size_t site_bytes(const struct ks_site *site)
{
	return kmalloc_size_roundup(sizeof(*site) + strlen(site->function) + strlen(site->module) +
				    strlen(site->spec) + 3);
}

static struct ks_site *site_clone(const struct ks_site *like)
{
	size_t function = strlen(like->function) + 1, module = strlen(like->module) + 1;
	struct ks_site *site = kmalloc(site_bytes(like), KS_GFP);

	if (!site)
		return NULL;

	*site = *like;
	site->function = memcpy(site->strings, like->function, function);
	site->module = memcpy(site->strings + function, like->module, module);
	site->spec = memcpy(site->strings + function + module, like->spec, strlen(like->spec) + 1);
	return site;
}

/**
 * ks_sites_get() - find a site with given contents, or add one
 * @sites: the set
 * @like: the contents, which are copied, strings too
 * @err: the reason for a failure
 *
 * Context: Process context, under ks_config_lock.
 * Return: the site, for which the caller owes a ks_site_put(); or an ERR_PTR().
 */
struct ks_site *ks_sites_get(struct ks_sites *sites, const struct ks_site *like,
			     struct ks_error *err)
{
	u32 hash = jhash(like->function, strlen(like->function), 0);
	struct ks_site *site;

	hash_for_each_possible(sites->by_name, site, node, hash) {
		if (site_equal(site, like)) {
			site->users++;
			return site;
		}
	}

	if (sites->nr == MAX_SITES)
		return ERR_PTR(ks_fail(err, -ENOSPC, "the channel has had %d functions: clear it",
				       MAX_SITES));

	if (ks_memory_charge(site_bytes(like), "probe fewer functions", err))
		return ERR_PTR(-ENOMEM);

	site = site_clone(like);
	if (site)
		site->id = ++sites->last_id;
	if (!site || xa_insert(&sites->by_id, site->id, site, KS_GFP)) {
		ks_memory_refund(site_bytes(like));
		kfree(site);
		return ERR_PTR(ks_fail_nomem(err));
	}

	site->users = 1;
	ks_plans_hold(&site->plans);
	hash_add(sites->by_name, &site->node, hash);
	sites->nr++;
	return site;
}

/**
 * ks_sites_prune() - free the sites that no probe uses
 * @sites: the set. No record or total may still have their ids.
 *
 * Context: Process context, under ks_config_lock. While there can be readers, under the
 *	channel's read_lock too.
 */
void ks_sites_prune(struct ks_sites *sites)
{
	struct ks_site *site;
	unsigned long id;

	xa_for_each(&sites->by_id, id, site) {
		if (site->users)
			continue;
		xa_erase(&sites->by_id, id);
		hash_del(&site->node);
		sites->nr--;
		ks_plans_put(&site->plans);
		ks_memory_refund(site_bytes(site));
		kfree(site);
	}
	if (!sites->nr)
		xa_destroy(&sites->by_id);
}
