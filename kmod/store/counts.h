/* SPDX-License-Identifier: GPL-2.0 */
/* mode=count: totals by probe, stack, outcome and fields. */
#ifndef _KS_COUNTS_H
#define _KS_COUNTS_H

#include <linux/atomic.h>
#include <uapi/kretstack.h>

#include "lib/buf.h"

struct ks_count_row;

/* Each CPU has rows of its own, so only adding a row needs atomic operations. */
struct ks_counts {
	struct ks_count_row **buckets;
	void *rows;
	unsigned int bits;
	u32 capacity;				/* in cache lines */
	atomic_t used ____cacheline_aligned;	/* likewise */
};

/* What tells calls apart. */
struct ks_count_key {
	u32 probe;
	u32 stack;
	s32 outcome;
	u32 fields_size;	/* a multiple of 4 */
	const void *fields;
};

/* Its fields are the table's, and last until that is cleared. */
struct ks_total {
	struct ks_rec_count rec;
	const void *fields;
	u32 fields_size;
};

size_t ks_counts_bytes(u32 stacks);
int ks_counts_init(struct ks_counts *counts, u32 stacks);
void ks_counts_destroy(struct ks_counts *counts);
void ks_counts_clear(struct ks_counts *counts);
int ks_counts_snapshot(const struct ks_counts *counts, struct ks_buf *totals);
bool ks_counts_add(struct ks_counts *counts, const struct ks_count_key *key, u64 duration_ns,
		   u64 self_ns);

#endif /* _KS_COUNTS_H */
