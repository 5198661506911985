/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's allocators and constructors, and the functions that release what they give. */
#ifndef KRETSTACK_ANSWER_LEAKS_ALLOCATORS_H
#define KRETSTACK_ANSWER_LEAKS_ALLOCATORS_H

#include "lib/util.h"
#include "stream/model.h"

/* The tags of the probes. */
enum { GROUP_ALLOCATE, GROUP_RELEASE, GROUP_MODULE };

/* No known release has its pointer in a later argument. */
#define RELEASE_ARG_MOST 3

enum allocator_kind {
	ALLOCATOR_BYTES,	/* the argument is the size */
	ALLOCATOR_PAGES,	/* the argument is the order */
	ALLOCATOR_FROM_CACHE,	/* the argument is the cache */
	ALLOCATOR_BULK,		/* likewise, and it fills an array */
	ALLOCATOR_BULK_PAGES,
	ALLOCATOR_NEW_CACHE,	/* the argument is the size of its objects */
	ALLOCATOR_OBJECT,	/* a constructor, whose size is unknown */
};

struct allocator {
	const char *name;
	enum allocator_kind kind;
	unsigned int arg;	/* from 1 */
};

/* These add patterns for the names that the functions have on any supported kernel. */
void allocators_list(struct strings *patterns);
void allocators_list_releases(unsigned int arg, struct strings *patterns);

/* NULL if it is none. */
const struct allocator *allocator_named(const char *function);

/* Does the function only pass an allocation on to its caller, who then owns it? */
bool allocators_is_wrapper(const struct frame *frame);

/* The pointer's argument, from 1, if @function is a release that is known here; or 0. */
unsigned int allocators_release_arg(const char *function);

#endif
