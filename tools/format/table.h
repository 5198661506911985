/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How totals are stored. A wide run has tens of thousands of paths, most with a few calls and
 * made of the same few thousand frames. So a row only points to its frames, and has only the
 * buckets in use. Formats see it spelled out, as a struct path.
 */
#ifndef KRETSTACK_FORMAT_TABLE_H
#define KRETSTACK_FORMAT_TABLE_H

#include "lib/names.h"
#include "split.h"

/* The calls of one path that had one outcome. */
struct tally {
	struct count sum;
	const char *host;		/* NULL unless hosts are kept apart */
};

/* A probed function under one stack. It does not depend on the source that it came from. */
struct path {
	struct probe probe;		/* only its names and address */
	struct stack *stack;
	const struct split *split;	/* NULL without --by */
	struct tally *tallies;
	size_t nr_tallies;
	uint64_t count;
	uint64_t weight;
	bool is_root;			/* of a tree */
};

/* A tally, as it is stored. */
struct cell {
	const char *host;
	uint64_t count;
	uint64_t total_ns;
	uint64_t self_ns;
	uint64_t max_ns;
	uint64_t *buckets;		/* @nr_buckets of the histogram, from @first_bucket on */
	int32_t outcome;
	uint8_t first_bucket;
	uint8_t nr_buckets;
};

/* A path, as it is stored. */
struct row {
	const struct probe *probe;
	const struct split *split;
	struct cell *cells;
	uint64_t weight;
	uint32_t nr_cells;
	uint8_t nr_frames;
	bool truncated;
	bool incomplete;
	bool is_root;
	const struct frame *frames[];
};

/* All zeroes is an empty one. */
struct table {
	struct map rows;		/* by identity */
	struct map cells;		/* their places in the rows that have many */
	struct map frames;
	struct map probes;
	struct names names;
	struct path *spelled;
};

/* Returns NULL if there is none. */
struct row *table_find(const struct table *table, const struct probe *probe, struct stack *stack,
		       const struct split *split);
/* For a path that table_find() lacks. */
struct row *table_add(struct table *table, const struct probe *probe, struct stack *stack,
		      const struct split *split);
/* Adds it if need be. It is valid until the row gets another. @host is told by its address. */
struct cell *table_cell(struct table *table, struct row *row, int32_t outcome, const char *host);
void cell_add_calls(struct cell *cell, size_t bucket, uint64_t count);

/* The result is valid until the next call. */
struct path *table_spell(const struct table *table, const struct row *row);
void table_free(struct table *table);

#endif
