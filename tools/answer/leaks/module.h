/* SPDX-License-Identifier: GPL-2.0 */
/* The probes that watch a module's memory, and the way from their records to its ledger. */
#ifndef KRETSTACK_ANSWER_LEAKS_MODULE_H
#define KRETSTACK_ANSWER_LEAKS_MODULE_H

#include "helpers.h"
#include "live/session.h"

/* All zeroes, but for what the first two need, is a new one. */
struct module_leaks {
	struct module_watch watch;
	struct helpers helpers;
	struct strings probed;		/* the known allocators and releases that this kernel has */
	bool late;			/* the module was loaded before the watch began */
};

/* These add groups, and return 0 or -1. @watched releases are recorded only for addresses that are watched. */
int leaks_add_releases(struct session *session, const struct strings *patterns, size_t arg, bool watched);
int module_leaks_choose(struct module_leaks *leaks, struct session *session);

/* It takes the probes, calls and addresses of those groups and of the helpers. */
void module_leaks_take(struct module_leaks *leaks, const struct event *event);
void module_leaks_free(struct module_leaks *leaks);

#endif
