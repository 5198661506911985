// SPDX-License-Identifier: GPL-2.0

#include <linux/sizes.h>
#include <linux/slab.h>

#include "capture/counters.h"
#include "capture/ending.h"
#include "capture/link.h"
#include "capture/watch.h"
#include "function.h"
#include "lib/memory.h"

/* So many of a channel's get counters for each CPU at once, and the others when they are busy. */
#define FIRST_FUNCTIONS		128
#define ALL_COUNTERS_BYTES	SZ_16M

static unsigned long last_serial;

static size_t function_bytes(void)
{
	return kmalloc_size_roundup(sizeof(struct ks_function));
}

static size_t counters_bytes(void)
{
	return sizeof(struct ks_counters) * num_possible_cpus();
}

static struct ks_function *function_alloc(struct ks_error *err)
{
	struct ks_function *function;
	int ret;

	ret = ks_memory_charge(function_bytes(), "probe fewer functions", err);
	if (ret)
		return ERR_PTR(ret);

	function = kzalloc(sizeof(*function), KS_GFP);
	if (!function) {
		ks_memory_refund(function_bytes());
		return ERR_PTR(ks_fail_nomem(err));
	}
	return function;
}

static bool deserves_counters(const struct ks_function *function)
{
	u32 nr = function->sink->nr_with_counters;
	size_t used = nr * counters_bytes();

	if (used >= ALL_COUNTERS_BYTES)
		return false;
	if (nr < FIRST_FUNCTIONS)
		return true;

	/* The bar rises as the room goes, so that some is left for one that is busier. */
	for (int i = 0; i < KS_NR_COUNTERS; i++)
		if (atomic64_read(&function->shared[i]) >= KS_BUSY_CALLS << (used * 16 / ALL_COUNTERS_BYTES))
			return true;
	return false;
}

/* Gives it counters for each CPU, and then true, if it deserves them. It can do without. */
bool ks_function_equip(struct ks_function *function)
{
	struct ks_counters __percpu *counters;
	struct ks_error ignored;

	if (function->counters || !deserves_counters(function) ||
	    ks_memory_charge(counters_bytes(), "", &ignored))
		return false;

	counters = alloc_percpu_gfp(struct ks_counters, KS_GFP);
	if (!counters) {
		ks_memory_refund(counters_bytes());
		return false;
	}
	smp_store_release(&function->counters, counters); /* pairs with the address dependency in ks_count() */
	function->sink->nr_with_counters++;
	return true;
}

static bool is_plain(const struct ks_function *function)
{
	const struct ks_policy *policy = function->policy;

	return policy->settings.scope == KS_SCOPE_ANY && !function->args_room &&
	       !function->plan.has_condition && !policy->settings.user_kb && !policy->sink->pid_ns &&
	       !policy->settings.processes && !policy->settings.fail &&
	       policy->settings.unwinder == KS_UNWINDER_AUTO;
}

/* No handler may be running that has found it without counters. */
void ks_function_choose_way(struct ks_function *function)
{
	if (function->counters && !function->plain && is_plain(function))
		WRITE_ONCE(function->plain, true);
}

/*
 * Gives the one of a spec's @functions that @like describes, at @like's address, or an
 * ERR_PTR(). It is added to them unless the spec has had it before.
 */
struct ks_function *ks_function_get(struct list_head *functions, const struct ks_policy *policy,
				    struct ks_sites *sites, const struct ks_site *like,
				    struct ks_error *err)
{
	struct ks_site *site = ks_sites_get(sites, like, err);
	struct ks_function *function;

	if (IS_ERR(site))
		return ERR_CAST(site);

	function = site->user;
	if (function && function->policy == policy && !ks_function_is_armed(function)) {
		ks_site_put(site);
		WRITE_ONCE(function->addr, like->addr);
		return function;
	}

	function = function_alloc(err);
	if (IS_ERR(function)) {
		ks_site_put(site);
		return function;
	}

	site->user = function;
	function->policy = policy;
	function->sink = policy->sink;
	function->site = site;
	function->addr = like->addr;
	last_serial += 2;
	function->serial = last_serial;
	function->ret = site->ret;
	function->args_room = ks_args_room(&site->args, &site->plans);
	ks_args_plan(&function->plan, site);
	/* A leaf that must not fail is still recorded: see ks_fault_consider(). */
	if (policy->settings.scope == KS_SCOPE_LEAF && policy->settings.fail)
		function->plan.has_condition = false;
	function->watch_rule = ks_watch_rule(site);
	function->role = policy->settings.processes ? ks_ending_role(site) : KS_ROLE_NONE;
	ks_function_equip(function);
	ks_function_choose_way(function);
	function->link = site->plans.link;
	function->links_outside = ks_link_acts_outside(function->link);
	if (function->link)
		WRITE_ONCE(policy->sink->follows_threads, true);
	list_add_tail(&function->node, functions);
	return function;
}

/* It must not be armed, and the reaper must have removed what attached it. */
void ks_function_free(struct ks_function *function)
{
	if (function->site->user == function)
		function->site->user = NULL;
	ks_site_put(function->site);
	list_del(&function->node);
	if (function->counters) {
		function->sink->nr_with_counters--;
		free_percpu(function->counters);
		ks_memory_refund(counters_bytes());
	}
	kfree(function);
	ks_memory_refund(function_bytes());
}

/* Its channel must be stopped. */
void ks_function_clear(struct ks_function *function)
{
	int cpu;

	for (int i = 0; i < KS_NR_COUNTERS; i++)
		atomic64_set(&function->shared[i], 0);
	if (function->counters)
		for_each_possible_cpu(cpu)
			*per_cpu_ptr(function->counters, cpu) = (struct ks_counters){};
}

static u64 sum(const struct ks_function *function, enum ks_counter counter)
{
	u64 calls = atomic64_read(&function->shared[counter]);
	int cpu;

	if (function->counters)
		for_each_possible_cpu(cpu)
			calls += READ_ONCE(per_cpu_ptr(function->counters, cpu)->of[counter]);
	return calls;
}

/**
 * ks_function_stats() - sum a function's counters
 * @function: any
 * @stats: the result, but for its type and size
 *
 * Entries and returns are counted apart, so a count that is lost or doubled shows.
 *
 * Context: under ks_config_lock. Handlers may be running.
 */
void ks_function_stats(const struct ks_function *function, struct ks_rec_function *stats)
{
	u64 rejected = sum(function, KS_CALLS_REJECTED), entered;

	*stats = (struct ks_rec_function){
		.probe = function->site->id,
		.recorded = sum(function, KS_CALLS_RECORDED),
		.filtered = sum(function, KS_CALLS_FILTERED),
		.dropped = sum(function, KS_CALLS_DROPPED),
		.missed_pool = sum(function, KS_CALLS_MISSED_POOL),
		.missed_depth = sum(function, KS_CALLS_MISSED_DEPTH),
		.missed_nested = sum(function, KS_CALLS_MISSED_NESTED),
	};

	/* Entries are read last, so that a busy function does not seem to return more calls. */
	smp_rmb();
	entered = sum(function, KS_CALLS_ENTERED);

	stats->unreturned = entered - stats->recorded - stats->filtered - stats->dropped;
	stats->filtered += rejected;
	stats->calls = rejected + entered + stats->missed_pool + stats->missed_depth +
		       stats->missed_nested;
}
