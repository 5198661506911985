/* SPDX-License-Identifier: GPL-2.0 */
/* Enters in a ledger what was allocated inside a module's functions, and whose it is. */
#ifndef KRETSTACK_ANSWER_LEAKS_WATCH_H
#define KRETSTACK_ANSWER_LEAKS_WATCH_H

#include "owner.h"

/* All zeroes, but for the first three, is a new one. */
struct module_watch {
	const char *module;	/* with _ for - */
	struct ledger *ledger;	/* an exclusive one */
	struct kcore *kcore;	/* it may be NULL, and is closed with the watch */
	uint64_t unseen;	/* objects of bulk calls whose addresses did not come */
	struct types types;
	struct map symbols;	/* its keys are the addresses of the module's functions and data */
	struct blocks blocks;
	struct map caches;	/* by address */
	struct map open;	/* what has come of a call that is yet to come, by its id */
	struct map paths;	/* what each path's calls are */
	struct map signatures;	/* of helpers, by the ids of their probes */
};

/* These take a call of scope=allocate, and one of scope=helper or scope=library. */
void module_watch_allocation(struct module_watch *watch, const struct call *call);
void module_watch_helper(struct module_watch *watch, const struct call *call);
void module_watch_address(struct module_watch *watch, const struct ks_rec_address *record);

/* Looks at the memory of what is outstanding, for the last word on whose it is. */
void module_watch_end(struct module_watch *watch);
/* Forgets all blocks, for a ledger that is emptied. */
void module_watch_forget(struct module_watch *watch);
void module_watch_free(struct module_watch *watch);

#endif
