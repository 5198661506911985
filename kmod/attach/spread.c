// SPDX-License-Identifier: GPL-2.0

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "capture/counters.h"
#include "spread.h"

/* Enough for most chains of probed calls, without adding much to the pool. */
static u32 instances_of_a_cpu(u32 instances)
{
	return max(instances / (2 * num_possible_cpus()), 4U);
}

#ifdef KS_HAVE_OBJPOOL

#define KEEP_MOST	32U

static LIST_HEAD(depot_pools);

static u32 keep_for(u32 instances)
{
	return min(instances_of_a_cpu(instances), KEEP_MOST);
}

/* The size of a pool with a depot, if @instances calls are to fit wherever they begin. */
u32 ks_spread_instances(u32 instances)
{
	return instances + keep_for(instances) * num_possible_cpus();
}

/* kprobes' own routine searches, and writes to the pool, even for a miss. */
static int take_from_depot(struct kprobe *kp, struct pt_regs *regs)
{
	struct ks_pool *pool = ks_pool_of_hit(kp);

	return ks_depot_supply(&pool->depot) ? pool->take_from_kernel(kp, regs) : 0;
}

/* The same for a function's own pool, which is still hit after its depot has been emptied. */
static int take_from_own_depot(struct kprobe *kp, struct pt_regs *regs)
{
	struct ks_pool *pool = ks_pool_of_hit(kp);

	if (!ks_pool_is_running(pool))
		return 0;
	if (ks_depot_supply(&pool->depot))
		return pool->take_from_kernel(kp, regs);
	ks_count(pool->function, KS_CALLS_MISSED_POOL);
	return 0;
}

/* For a registered pool of ks_spread_instances(@instances), before it is hit. */
void ks_spread_open_depot(struct ks_pool *pool, u32 instances)
{
	struct ks_depot *depot = &pool->depot;
	struct kretprobe_instance *ri;

	depot->pool = ks_compat_objpool(&pool->rp);
	depot->stashes = pool->stashes;
	depot->keep = keep_for(instances);
	while ((ri = objpool_pop(depot->pool))) {
		ks_depot_add(depot, ks_pool_stash(pool, ri));
		cond_resched();
	}

	if (ks_depot_works(depot)) {
		ks_pool_divert(pool, pool->function ? take_from_own_depot : take_from_depot);
		list_add(&pool->depot_node, &depot_pools);
	} else {
		pr_notice_once("this kernel's pools are of an unknown kind, so a call costs more with more CPUs\n");
		depot->closed = true;
		ks_depot_empty(depot);
	}
}

/**
 * ks_spread_add_pools() - make a shared pool for a large host
 * @pools: gets it, first, and any that serve it. After a failure they are still to be retired.
 * @stash_size: as for ks_pool_create_shared()
 * @instances: the calls that can be open at once, at least
 * @on_entry: as for ks_pool_create_shared()
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_spread_add_pools(struct list_head *pools, size_t stash_size, u32 instances,
			kretprobe_handler_t on_entry, struct ks_error *err)
{
	struct ks_pool *pool = ks_pool_create_shared(stash_size, ks_spread_instances(instances), on_entry, err);

	if (IS_ERR(pool))
		return PTR_ERR(pool);

	list_add_tail(&pool->node, pools);
	ks_spread_open_depot(pool, instances);
	return 0;
}

void ks_spread_sweep(void)
{
	struct ks_pool *pool;

	/* Functions' own pools can be thousands, so each waits until it has run short. */
	list_for_each_entry(pool, &depot_pools, depot_node)
		if (!pool->function || READ_ONCE(pool->depot.has_strays))
			ks_depot_sweep(&pool->depot);
}

#else

/* Before 6.7 a pool is one list, for which all CPUs contend. So each has a pool, and tries that first. */
static int take_from_own_pool(struct kprobe *kp, struct pt_regs *regs)
{
	struct ks_pool *pool = ks_pool_of_hit(kp), *own = __this_cpu_read(*pool->cpu_pools);

	if (likely(ks_compat_has_instance(&own->rp)))
		return pool->take_from_kernel(&own->rp.kp, regs);
	return ks_compat_has_instance(&pool->rp) ? pool->take_from_kernel(kp, regs) : 0;
}

int ks_spread_add_pools(struct list_head *pools, size_t stash_size, u32 instances,
			kretprobe_handler_t on_entry, struct ks_error *err)
{
	struct ks_pool *pool = ks_pool_create_shared(stash_size, instances, on_entry, err);
	int cpu;

	if (IS_ERR(pool))
		return PTR_ERR(pool);

	list_add_tail(&pool->node, pools);
	pool->cpu_pools = alloc_percpu(struct ks_pool *);
	if (!pool->cpu_pools)
		return ks_fail_nomem(err);

	for_each_possible_cpu(cpu) {
		struct ks_pool *own = ks_pool_create_shared(stash_size, instances_of_a_cpu(instances),
							    on_entry, err);

		if (IS_ERR(own))
			return PTR_ERR(own);
		list_add_tail(&own->node, pools);
		*per_cpu_ptr(pool->cpu_pools, cpu) = own;
	}
	ks_pool_divert(pool, take_from_own_pool);
	return 0;
}

void ks_spread_sweep(void)
{
}

#endif /* KS_HAVE_OBJPOOL */
