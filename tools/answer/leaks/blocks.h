/* SPDX-License-Identifier: GPL-2.0 */
/* The outstanding allocations in order of address, so that a pointer into one finds it. */
#ifndef KRETSTACK_ANSWER_LEAKS_BLOCKS_H
#define KRETSTACK_ANSWER_LEAKS_BLOCKS_H

#include "ledger.h"

/* What a member that may count references held when its object was handed over. */
struct reading {
	uint64_t address;
	uint32_t size;
	int64_t value;
};

struct block {
	uint64_t address;
	uint64_t extent;		/* how far a pointer into it can be from @address */
	uint64_t helper;		/* the id of the call that it was made in, or 0 */
	enum owner owner;
	bool plain;			/* from kmalloc() or its like, so safe to read and of no type */
	struct reading *readings;	/* from malloc() */
	size_t nr_readings;
};

/* All zeroes is an empty one. */
struct blocks {
	void *tree;
};

/* Adds a copy, in place of any block at that address. */
void blocks_add(struct blocks *blocks, const struct block *block);
void blocks_remove(struct blocks *blocks, uint64_t address);
struct block *blocks_containing(const struct blocks *blocks, uint64_t address);
void blocks_visit(struct blocks *blocks, void (*visit)(struct block *block, void *data), void *data);
void blocks_free(struct blocks *blocks);

#endif
