/* SPDX-License-Identifier: GPL-2.0 */
/* Calls added up by stack and outcome. Stacks are told apart by names, not by addresses. */
#ifndef KRETSTACK_FORMAT_TOTALS_H
#define KRETSTACK_FORMAT_TOTALS_H

#include "lib/map.h"
#include "lib/util.h"
#include "self_time.h"
#include "stream/drops.h"
#include "table.h"

/* Where stacks are drawn on top of one another, time must be self time. */
enum weight { WEIGHT_CALLS, WEIGHT_TIME, WEIGHT_SELF };

/* All zeroes is an empty one. */
struct totals {
	bool by_host;			/* set it before adding anything */
	const struct strings *by;	/* likewise; may be NULL */
	struct drops *drops;		/* in a live run: takes the calls that find no memory */
	bool has_trees;
	struct row **rows;
	size_t nr_paths;
	uint64_t count;
	uint64_t weight;		/* set by totals_sort() */
	uint64_t first_ns;		/* since 1970 */
	uint64_t last_ns;
	struct strings hosts;
	struct strings kernels;
	struct table table;		/* owns the rows */
	struct map splits;
	struct self_times self_times;
};

/* A root brings all the calls and sleeps of its tree. */
void totals_add_call(struct totals *totals, const struct call *call, const struct host *host);
void totals_add_count(struct totals *totals, const struct count *count, const struct host *host);
/* @more is of one host, and must outlive @totals. */
void totals_add_totals(struct totals *totals, const struct totals *more, const struct host *host);

/*
 * Puts the heaviest path, and its heaviest outcome, first. It keeps @limit paths
 * unless that is 0, but the sums still cover all. Offsets mean nothing across
 * kernels, so if there are several it merges paths by their functions alone.
 * Nothing can be added afterwards.
 */
void totals_sort(struct totals *totals, enum weight weight, uint64_t limit);
void totals_free(struct totals *totals);

/* Path @index of totals->nr_paths. It is valid until another is asked for. */
static inline const struct path *totals_path(const struct totals *totals, size_t index)
{
	return table_spell(&totals->table, totals->rows[index]);
}

static inline uint64_t weight_of(const struct count *count, enum weight weight)
{
	if (weight == WEIGHT_SELF)
		return count->self_ns;
	return weight == WEIGHT_TIME ? count->total_ns : count->count;
}

#endif
