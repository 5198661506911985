/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The instructions that a second run probes. They are collected from the first run, and given
 * to the second session in its struct tree_settings. That arms those whose code is loaded at
 * once, and the others, at their new addresses, each time that their module is loaded.
 */
#ifndef KRETSTACK_LIVE_SITES_H
#define KRETSTACK_LIVE_SITES_H

#include "lib/map.h"
#include "loads.h"

struct node;
struct site;

/* All zeroes is an empty list. */
struct sites {
	struct site_request *requests;
	size_t count;
	struct site_place *places;
	struct map by_address;		/* the places, by their addresses in the first run */
};

/* What has become of the sites of one call. The rest were refused. */
struct sites_state {
	size_t asked;
	size_t armed;		/* now, or when their module was last loaded */
	size_t waiting;		/* for a module that has not been loaded yet */
	int error;		/* a positive errno if any was refused, or else 0 */
};

/*
 * Copies @site, whose call is only compared from then on. @loads are those of the session
 * whose code gave the site, so call it before that session reads on.
 */
void sites_add(struct sites *sites, const struct loads *loads, const struct site *site);

/* Of those that were added with @call, or of all if that is NULL. */
struct sites_state sites_state(const struct sites *sites, const struct node *call);
void sites_free(struct sites *sites);

/* For the session. A site that the module refuses is left out. */
void sites_arm(struct sites *sites, struct channel *channel, const struct loads *loads);
void sites_arm_module(struct sites *sites, struct channel *channel, const struct load *load);

#endif
