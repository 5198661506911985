/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tool's budget of memory. It measures the heap, so it covers whatever grows, and no
 * structure keeps accounts: one that can do without asks memory_level() before it grows.
 */
#ifndef KRETSTACK_LIB_MEMORY_H
#define KRETSTACK_LIB_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#define MEGABYTE (1024ULL * 1024)

enum memory_level {
	MEMORY_PLENTY,		/* also when there is no budget */
	MEMORY_TIGHT,		/* half is used: caches stop growing */
	MEMORY_SHORT,		/* three quarters: a live run takes no new stacks, totals or trees */
	MEMORY_EXHAUSTED,	/* a live run drops every call, and a report fails */
};

/* --memory, or 0 if it was not given. */
void memory_choose(uint64_t bytes);
uint64_t memory_chosen(void);

/*
 * From now on the heap may grow by @limit. If @refuse is not NULL, exhaustion is final, and
 * an allocation that goes a quarter past the limit calls it to say why, and then exits.
 */
void memory_begin(uint64_t limit, int (*refuse)(void *owner), void *owner);
void memory_set_limit(uint64_t limit);
void memory_end(void);

/* UINT64_MAX if there is no budget. */
uint64_t memory_limit(void);
enum memory_level memory_level(void);

/*
 * Says that the heap may have grown by @size, as xcalloc() and its kin do. Only growth that
 * is announced counts, which leaves out the debug information that libdw loads.
 */
void memory_charge(size_t size);

#endif
