/* SPDX-License-Identifier: GPL-2.0 */
/* mode=count: totals by probe, stack, outcome and fields. */
#ifndef _KS_COUNTS_H
#define _KS_COUNTS_H

#include <uapi/kretstack.h>

#include "arena.h"

/* A row has no count: it is the sum of the histogram, so a reader sees the two agree. */
struct ks_count_row {
	struct ks_count_row *next;
	u64 probe_stack;	/* the key: two pairs of 32-bit numbers */
	u64 outcome_cpu;
	u64 total_ns;
	u64 self_ns;
	u64 max_ns;
	u32 hist[KS_HIST_BUCKETS];
	u32 fields_size;
	char fields[];		/* the rest of the key */
} ____cacheline_aligned;

/*
 * A key begins with one row, to which all CPUs add with atomic operations. Once it is busy, each
 * CPU that sees it gets a row of its own, while there are any. So more CPUs never mean fewer keys.
 */
struct ks_counts {
	struct ks_count_row **buckets;
	unsigned int bits;
	struct ks_arena shared_rows;
	struct ks_arena own_rows;
};

/* What tells calls apart. */
struct ks_count_key {
	u32 probe;
	u32 stack;
	s32 outcome;
	u32 fields_size;	/* a multiple of 4 */
	const void *fields;
};

size_t ks_counts_bytes(u32 stacks);
int ks_counts_init(struct ks_counts *counts, u32 stacks);
void ks_counts_destroy(struct ks_counts *counts);
void ks_counts_clear(struct ks_counts *counts);
bool ks_counts_add(struct ks_counts *counts, const struct ks_count_key *key, u64 duration_ns, u64 inner_ns,
		   struct ks_count_row **own);

/*
 * Adds a call to a row, from a return handler on the row's CPU. @inner_ns is the time that other calls
 * have counted inside it. Gives false, and does nothing, for the rare cases that need ks_counts_add().
 */
static __always_inline bool ks_count_row_try_add(struct ks_count_row *row, u64 duration_ns, u64 inner_ns)
{
	u32 *bin;

	if (unlikely(duration_ns - 1 >= BIT_ULL(31) - 1))
		return false;
	bin = &row->hist[__fls(duration_ns) + 1];
	if (unlikely(*bin >= S32_MAX))
		return false;

	/* A reader sees each word whole, before or after. */
	data_race(({
		++*bin;
		row->total_ns += duration_ns;
		row->self_ns += duration_ns - min(inner_ns, duration_ns);
	}));
	if (unlikely(duration_ns > row->max_ns))
		WRITE_ONCE(row->max_ns, duration_ns);
	return true;
}

#endif /* _KS_COUNTS_H */
