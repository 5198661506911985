/* SPDX-License-Identifier: GPL-2.0 */
/* Enters in a ledger what was allocated inside a module's functions, and whose it is. */
#ifndef KRETSTACK_ANSWER_LEAKS_WATCH_H
#define KRETSTACK_ANSWER_LEAKS_WATCH_H

#include "ledger.h"

/* All zeroes, but for the first two, is a new one. */
struct module_watch {
	const char *module;	/* with _ for - */
	struct ledger *ledger;	/* an exclusive one */
	uint64_t unseen;	/* objects of bulk calls whose addresses did not come */
	struct map cache_sizes;
	struct map batches;	/* the addresses of a bulk call, by its id, until it comes */
	struct map paths;	/* what each path's calls are */
};

/* Takes a call with scope=allocate. */
void module_watch_call(struct module_watch *watch, const struct call *call);
void module_watch_address(struct module_watch *watch, const struct ks_rec_address *record);
void module_watch_free(struct module_watch *watch);

#endif
