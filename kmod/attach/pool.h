/* SPDX-License-Identifier: GPL-2.0 */
/* A registered kretprobe, and so a pool of instances. It is never registered twice. */
#ifndef _KS_POOL_H
#define _KS_POOL_H

#include "capture/depot.h"
#include "reaper.h"

struct ks_pool {
	struct kretprobe rp;
	const bool *running;		/* the sink's, until the pool is retired */
	struct ks_function *function;	/* NULL if it is shared */

	/* If its hits are diverted: see kretprobe.c and spread.c. */
	kprobe_pre_handler_t take_instance;	/* what comes after the first routine */
	kprobe_pre_handler_t take_from_kernel;	/* kprobes' own, which is the last */
	struct ks_pool *nmi_pool;
	struct kprobe pin;		/* with fail=1 it keeps the probe from being optimised */
	struct ks_pool * __percpu *cpu_pools;
	struct list_head depot_node;
	struct ks_depot depot;

	/* The instances that have been used, since kprobes has no way to list them. */
	struct ks_stash **stashes;
	atomic_t nr_stashes;

	struct list_head node;
	struct ks_retiree retiree;
	unsigned long retired_at;	/* RCU's state */
	bool watched;			/* by the canary */
	u64 bytes;
	u32 seen_pool;			/* the kernel's counts, when they were last collected */
	u32 seen_nested;
};

/* What a retired pool or hook has for its running flag. */
extern const bool ks_never_running;

/* Under ks_config_lock. */
struct ks_pool *ks_pool_alloc(size_t stash_size, u32 instances, kretprobe_handler_t on_entry,
			      struct ks_error *err);
int ks_pool_register(struct ks_pool *pool, struct ks_error *err);
struct ks_pool *ks_pool_create_shared(size_t stash_size, u32 instances,
				      kretprobe_handler_t on_entry, struct ks_error *err);
u32 ks_pool_nmi_instances(u32 instances);
int ks_pool_watch(struct ks_pool *pool, struct ks_error *err);
void ks_pool_collect_misses(struct ks_pool *pool);
void ks_pool_retire(struct ks_pool *pool);

static __always_inline bool ks_pool_is_running(const struct ks_pool *pool)
{
	/* Pairs with ks_channel_run(). */
	return smp_load_acquire(READ_ONCE(pool->running));
}

/*
 * The calls that put the machine to sleep never return: it wakes up further out. They would
 * stay on the task's list, and the next hooked return would go to the wrong caller.
 */
static __always_inline bool ks_pool_returns_are_unsure(void)
{
	return system_state == SYSTEM_SUSPEND;
}

/* An NMI on top of a breakpoint handler, which counts as one too, could break the NMI pool. */
static __always_inline bool ks_pool_nmis_are_nested(void)
{
	return nmi_count() > NMI_OFFSET;
}

/* Puts @routine in front of the first, which becomes @pool->take_instance. Before it is hit. */
static inline void ks_pool_divert(struct ks_pool *pool, kprobe_pre_handler_t routine)
{
	pool->take_instance = pool->rp.kp.pre_handler;
	pool->rp.kp.pre_handler = routine;
}

/* For such a routine. */
static __always_inline struct ks_pool *ks_pool_of_hit(struct kprobe *kp)
{
	return container_of(kp, struct ks_pool, rp.kp);
}

/* Gives NULL without rethook, once the pool is being unregistered. */
static __always_inline struct ks_pool *ks_pool_of(struct kretprobe_instance *ri)
{
	struct kretprobe *rp = get_kretprobe(ri);

	return rp ? container_of(rp, struct ks_pool, rp) : NULL;
}

/* Only an objpool promises to clear new data. Elsewhere a slot counts only if it points back. */
static __always_inline bool ks_pool_knows(const struct ks_pool *pool, const struct ks_stash *stash)
{
	if (KS_POOLS_ARE_CLEARED)
		return stash->listed;
	return stash->slot < pool->rp.maxactive && pool->stashes[stash->slot] == stash;
}

/* The stash of @ri, listed if it is new. Inside the guard, or before the pool is fed. */
static __always_inline struct ks_stash *ks_pool_stash(struct ks_pool *pool,
						      struct kretprobe_instance *ri)
{
	struct ks_stash *stash = ks_stash_of(ri);

	if (likely(ks_pool_knows(pool, stash)))
		return stash;

	memset(stash, 0, sizeof(*stash));
	stash->listed = true;
	stash->slot = atomic_fetch_inc(&pool->nr_stashes);
	/* Pairs with ks_inflight_snapshot(), which must find the id cleared. */
	smp_store_release(&pool->stashes[stash->slot], stash);
	return stash;
}

#endif /* _KS_POOL_H */
