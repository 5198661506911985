/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's slab and vmalloc allocators, and which of their calls are a module's. */
#ifndef KRETSTACK_ANSWER_LEAKS_ALLOCATORS_H
#define KRETSTACK_ANSWER_LEAKS_ALLOCATORS_H

#include "ledger.h"
#include "lib/util.h"

/* How a function must be probed. Also the tags of the probes. */
enum allocator_group {
	GROUP_ALLOCATE,		/* with its stack and four arguments */
	GROUP_RELEASE,		/* with two arguments */
	GROUP_BULK_RELEASE,	/* with its stack and two arguments */
};

/* Adds the names that the group's functions have on any supported kernel. */
void allocators_list(enum allocator_group group, struct strings *names);

/* The pointer's argument, from 1, if @function is a release that is known here; or 0. */
unsigned int allocators_release_arg(const char *function);

/* All zeroes, but for the first three, is a new one. */
struct module_watch {
	const char *module;	/* with _ for - */
	bool indirect;		/* also list what other code allocated when the module called it */
	struct ledger *ledger;
	bool seen;		/* a stack has had one of its frames */
	/* Bulk calls pass their objects in an array, which is not saved. */
	uint64_t bulk_allocated;
	uint64_t bulk_released;
	struct map cache_sizes;
	struct map allocators;	/* by the probe's id */
};

void module_watch_call(struct module_watch *watch, const struct call *call);
void module_watch_free(struct module_watch *watch);

#endif
