// SPDX-License-Identifier: GPL-2.0

#include <linux/slab.h>

#include "canary.h"
#include "capture/nesting.h"
#include "capture/tree.h"
#include "decoy.h"
#include "lib/memory.h"
#include "pool.h"

#define REMEDY	"lower maxactive or depth"

/* An NMI handler runs few calls deep, and does not sleep. */
#define NMI_INSTANCES_PER_CPU	32
#define NMI_INSTANCES_MOST	1024U

const bool ks_never_running;

static void pool_free(struct ks_pool *pool)
{
	ks_memory_refund(pool->bytes);
	free_percpu(pool->cpu_pools);
	kvfree(pool->stashes);
	kfree(pool);
}

/* Gives whether any of its calls has a tree. */
static bool abandon_trees(const struct ks_pool *pool)
{
	bool any = false;

	for (int i = 0; i < atomic_read(&pool->nr_stashes); i++) {
		struct ks_stash *stash = pool->stashes[i];

		/* A root may be returning meanwhile, and marking it then does no harm. */
		if (data_race(stash->branch.tree == &stash->tree || stash->tree.first)) {
			WRITE_ONCE(stash->tree.abandoned, true);
			any = true;
		}
		cond_resched();
	}
	return any;
}

/*
 * No handler will see the return of a root that is still open, so its tree is taken back now,
 * while the instances can still be reached.
 */
static void pool_detach(struct ks_retiree *retiree)
{
	struct ks_pool *pool = container_of(retiree, struct ks_pool, retiree);

	/* After this no call begins in the pool. */
	cond_synchronize_rcu(pool->retired_at);
	ks_depot_empty(&pool->depot);
	if (pool->function && pool->function->policy->settings.fail)
		synchronize_rcu_tasks();	/* see give_result() */
	if (!abandon_trees(pool))
		return;

	/* After this no callee, of whichever spec, writes to those trees. */
	synchronize_rcu();
	for (int i = 0; i < atomic_read(&pool->nr_stashes); i++) {
		rcu_read_lock();	/* for forget_open_calls() */
		if (pool->stashes[i]->tree.abandoned)
			ks_tree_discard(pool->stashes[i]);
		rcu_read_unlock();
		cond_resched();
	}
}

static void pool_release(struct ks_retiree *retiree)
{
	struct ks_pool *pool = container_of(retiree, struct ks_pool, retiree);

	if (pool->watched)
		ks_canary_put();
	pool_free(pool);
}

/* Gives a pool that needs an address or a name and then ks_pool_register(), or an ERR_PTR(). */
struct ks_pool *ks_pool_alloc(size_t stash_size, u32 instances, kretprobe_handler_t on_entry,
			      struct ks_error *err)
{
	u64 bytes = ks_compat_pool_bytes(stash_size, instances) +
		    kmalloc_size_roundup(sizeof(struct ks_pool)) +
		    kmalloc_size_roundup(instances * sizeof(struct ks_stash *));
	struct ks_pool *pool;
	int ret;

	ret = ks_memory_charge(bytes, REMEDY, err);
	if (ret)
		return ERR_PTR(ret);

	pool = kzalloc(sizeof(*pool), KS_GFP);
	if (!pool) {
		ks_memory_refund(bytes);
		return ERR_PTR(ks_fail_nomem(err));
	}
	pool->bytes = bytes;
	pool->stashes = kvcalloc(instances, sizeof(*pool->stashes), KS_GFP);
	if (!pool->stashes) {
		pool_free(pool);
		return ERR_PTR(ks_memory_failure(bytes, REMEDY, err));
	}

	pool->running = &ks_never_running;
	pool->rp.entry_handler = on_entry;
	pool->rp.handler = ks_capture_return;
	pool->rp.maxactive = instances;
	pool->rp.data_size = stash_size;
	pool->rp.kp.flags = KPROBE_FLAG_DISABLED;
	pool->retiree = (struct ks_retiree){
		.detach = pool_detach, .rp = &pool->rp, .release = pool_release,
	};
	INIT_LIST_HEAD(&pool->node);
	INIT_LIST_HEAD(&pool->depot_node);
	return pool;
}

/* Registers it, disabled. On failure it frees it, and gives the error of kprobes. */
int ks_pool_register(struct ks_pool *pool, struct ks_error *err)
{
	int ret = register_kretprobe(&pool->rp);
	u64 bytes = pool->bytes;

	if (!ret) {
		pool->take_from_kernel = pool->rp.kp.pre_handler;
		ks_nesting_learn(&pool->rp);
		return 0;
	}

	pool_free(pool);
	if (ret == -ENOMEM)
		return ks_memory_failure(bytes, REMEDY, err);
	return ks_fail(err, ret, "kprobes refuses it: %pe", ERR_PTR(ret));
}

/* Gives a registered pool that belongs to no function, to be fed as in feed.h; or an ERR_PTR(). */
struct ks_pool *ks_pool_create_shared(size_t stash_size, u32 instances,
				      kretprobe_handler_t on_entry, struct ks_error *err)
{
	struct ks_pool *pool = ks_pool_alloc(stash_size, instances, on_entry, err);
	int ret;

	if (IS_ERR(pool))
		return pool;

	pool->rp.kp.addr = (kprobe_opcode_t *)ks_decoy_anchor;
	ret = ks_pool_register(pool, err);
	return ret ? ERR_PTR(ret) : pool;
}

/* The size of the pool that NMIs use in place of one of @instances. */
u32 ks_pool_nmi_instances(u32 instances)
{
	return min3(instances, NMI_INSTANCES_PER_CPU * num_online_cpus(), NMI_INSTANCES_MOST);
}

/* For a registered pool that is about to be used: keeps the canary alive for as long. */
int ks_pool_watch(struct ks_pool *pool, struct ks_error *err)
{
	int ret = ks_canary_get(err);

	pool->watched = !ret;
	return ret;
}

/* The kernel's counts wrap. They are not atomic either, and step back when CPUs race. */
static u32 take_misses(u32 *seen, u32 now)
{
	u32 misses = now - *seen;

	if (misses > U32_MAX - U16_MAX)
		return 0;
	*seen = now;
	return misses;
}

/* A shared pool's misses are counted as they happen, since kprobes cannot say whose they are. */
void ks_pool_collect_misses(struct ks_pool *pool)
{
	u32 empty = take_misses(&pool->seen_pool, READ_ONCE(pool->rp.nmissed));
	u32 nested = take_misses(&pool->seen_nested, READ_ONCE(pool->rp.kp.nmissed));

	if (pool->function && pool->running != &ks_never_running && pool->function->sink->started) {
		atomic64_add(empty, &pool->function->shared[KS_CALLS_MISSED_POOL]);
		atomic64_add(nested, &pool->function->shared[KS_CALLS_MISSED_NESTED]);
	}
}

/* Gives it to the reaper. Calls that are still open after that return as if unprobed. */
void ks_pool_retire(struct ks_pool *pool)
{
	ks_pool_collect_misses(pool);
	WRITE_ONCE(pool->running, &ks_never_running);
	WRITE_ONCE(pool->depot.closed, true);
	list_del(&pool->depot_node);
	pool->retired_at = get_state_synchronize_rcu();
	list_del(&pool->node);
	ks_reaper_add(&pool->retiree);
}
