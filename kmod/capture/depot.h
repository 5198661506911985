/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From 6.7 on the kernel keeps a pool's free instances on the CPUs where they were given back, and
 * a CPU that has none searches all the others. On a large host a depot holds them instead. It
 * leaves each CPU a few, and passes on the rest in batches, so that none has to search.
 */
#ifndef _KS_DEPOT_H
#define _KS_DEPOT_H

#include "call.h"

struct ks_depot {
	struct objpool_head *pool;
	struct ks_stash **stashes;	/* all of the pool's, by their slots */
	u32 keep;			/* the most that a CPU is left */
	bool closed;
	bool has_strays;		/* a CPU was found to have more, since the last sweep */
	unsigned long searched_at;	/* in jiffies */
	atomic64_t head ____cacheline_aligned;	/* see lib/free_list.h */
};

#ifdef KS_HAVE_OBJPOOL

/* Inside the guard or a kprobe's handler, and not in an NMI. */
bool ks_depot_supply(struct ks_depot *depot);
/* With preemption off and the guard open, which it enters itself. Not in an NMI. */
void ks_depot_trim(struct ks_depot *depot);

/* While the pool is not fed. */
void ks_depot_add(struct ks_depot *depot, struct ks_stash *stash);
bool ks_depot_works(struct ks_depot *depot);
void ks_depot_empty(struct ks_depot *depot);

void ks_depot_sweep(struct ks_depot *depot);

#else

static inline void ks_depot_trim(struct ks_depot *depot)
{
}

static inline void ks_depot_empty(struct ks_depot *depot)
{
}

#endif

#endif /* _KS_DEPOT_H */
