/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a record needs to know of its probe. Records outlive probes, so a channel
 * keeps its sites until it is cleared, and arming the same function again finds
 * the same site.
 */
#ifndef _KS_SITE_H
#define _KS_SITE_H

#include <linux/hashtable.h>
#include <linux/xarray.h>

#include "lib/buf.h"
#include "plan.h"

struct ks_site {
	struct hlist_node node;
	struct ks_function *user;	/* the last function that took it, or NULL */
	u32 id;
	u32 users;		/* functions */
	u32 sent_to;		/* the last stream that was told of it */
	u32 flags;		/* KS_PROBE_* */
	unsigned long addr;
	enum ks_type ret;
	struct ks_arg_types args;
	struct ks_plans plans;
	const char *function;
	const char *module;
	const char *spec;
	char strings[];
};

/* Changed under ks_config_lock. Freeing takes the channel's read_lock too. */
struct ks_sites {
	struct xarray by_id;
	DECLARE_HASHTABLE(by_name, 12);
	u32 last_id;
	u32 nr;
};

void ks_sites_init(struct ks_sites *sites);
struct ks_site *ks_sites_get(struct ks_sites *sites, const struct ks_site *like,
			     struct ks_error *err);
void ks_sites_prune(struct ks_sites *sites);

/**
 * ks_site_put() - give back what ks_sites_get() gave
 * @site: the site, which stays until ks_sites_prune()
 *
 * Context: Process context, under ks_config_lock.
 */
static inline void ks_site_put(struct ks_site *site)
{
	site->users--;
}

/**
 * ks_sites_find() - look up a site by its id
 * @sites: the set
 * @id: the id in a record
 *
 * Context: Under ks_config_lock or the channel's read_lock.
 * Return: the site, valid while the lock is held; or NULL.
 */
static inline struct ks_site *ks_sites_find(struct ks_sites *sites, u32 id)
{
	return xa_load(&sites->by_id, id);
}

#endif /* _KS_SITE_H */
