/* SPDX-License-Identifier: GPL-2.0 */
/* The allocators that all other kernel code builds on, and the functions that release. */
#ifndef KRETSTACK_ANSWER_LEAKS_ALLOCATORS_H
#define KRETSTACK_ANSWER_LEAKS_ALLOCATORS_H

#include "lib/util.h"
#include "stream/model.h"

/* The tags of the probes. Helpers are in no group, and so have 0. The rest follow those of trees. */
enum { GROUP_HELPER, GROUP_ALLOCATE = 8, GROUP_RELEASE, GROUP_MODULE };

/* No known release has its pointer in a later argument. */
#define RELEASE_ARG_MOST 3

enum allocator_kind {
	ALLOCATOR_BYTES,	/* the argument is the size */
	ALLOCATOR_MAPPING,	/* likewise, but what it maps need not be memory */
	ALLOCATOR_PAGE_MAPPING,	/* the argument is the number of pages */
	ALLOCATOR_PAGES,	/* the argument is the order */
	ALLOCATOR_FROM_CACHE,	/* the argument is the cache */
	ALLOCATOR_BULK,		/* likewise, and it fills an array */
	ALLOCATOR_BULK_PAGES,
	ALLOCATOR_NEW_CACHE,	/* the argument is the size of its objects */
	ALLOCATOR_OBJECT,	/* its size is unknown */
};

struct allocator {
	const char *names;	/* those that it has in some kernel, with spaces between */
	enum allocator_kind kind;
	unsigned int arg;	/* from 1 */
};

/* These add patterns for the names that the functions have on any supported kernel. */
void allocators_list(struct strings *patterns);
void allocators_list_releases(unsigned int arg, struct strings *patterns);

/* These add the first name of each function that is not among the @probed under any. */
void allocators_missing(const struct strings *probed, struct strings *missing);
void allocators_missing_releases(const struct strings *probed, struct strings *missing);

/* NULL if it is none. */
const struct allocator *allocator_named(const char *function);

/* The pointer's argument, from 1, if @function is a release that is known here; or 0. */
unsigned int allocators_release_arg(const char *function);

#endif
