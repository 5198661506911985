// SPDX-License-Identifier: GPL-2.0

#include <linux/slab.h>

#include "capture/ending.h"
#include "capture/link.h"
#include "capture/watch.h"
#include "function.h"
#include "lib/memory.h"

static unsigned long last_serial;

static size_t function_bytes(void)
{
	return kmalloc_size_roundup(sizeof(struct ks_function)) +
	       sizeof(struct ks_counters) * num_possible_cpus();
}

static struct ks_function *function_alloc(struct ks_error *err)
{
	struct ks_function *function;
	int ret;

	ret = ks_memory_charge(function_bytes(), "probe fewer functions", err);
	if (ret)
		return ERR_PTR(ret);

	function = kzalloc(sizeof(*function), KS_GFP);
	if (!function)
		goto err;
	function->counters = alloc_percpu(struct ks_counters);
	if (!function->counters)
		goto err;
	return function;

err:
	kfree(function);
	ks_memory_refund(function_bytes());
	return ERR_PTR(ks_fail_nomem(err));
}

static bool is_plain(const struct ks_function *function)
{
	const struct ks_policy *policy = function->policy;

	return policy->settings.scope == KS_SCOPE_ANY && !function->args_room &&
	       !function->plan.has_condition && !policy->settings.user_kb && !policy->sink->pid_ns &&
	       !policy->settings.processes && !policy->settings.fail &&
	       policy->settings.unwinder == KS_UNWINDER_AUTO;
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
	function->plain = is_plain(function);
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
	free_percpu(function->counters);
	kfree(function);
	ks_memory_refund(function_bytes());
}

/* Its channel must be stopped. */
void ks_function_clear(struct ks_function *function)
{
	int cpu;

	for_each_possible_cpu(cpu)
		*per_cpu_ptr(function->counters, cpu) = (struct ks_counters){};
	atomic64_set(&function->dropped, 0);
	atomic64_set(&function->missed_pool, 0);
	atomic64_set(&function->missed_depth, 0);
	atomic64_set(&function->missed_nested, 0);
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
	u64 entered = 0, rejected = 0;
	int cpu;

	*stats = (struct ks_rec_function){
		.probe = function->site->id,
		.dropped = atomic64_read(&function->dropped),
		.missed_pool = atomic64_read(&function->missed_pool),
		.missed_depth = atomic64_read(&function->missed_depth),
		.missed_nested = atomic64_read(&function->missed_nested),
	};
	for_each_possible_cpu(cpu) {
		const struct ks_counters *counters = per_cpu_ptr(function->counters, cpu);

		stats->recorded += READ_ONCE(counters->recorded);
		stats->filtered += READ_ONCE(counters->filtered);
		rejected += READ_ONCE(counters->rejected);
	}

	/* Entries are read last, so that a busy function does not seem to return more calls. */
	smp_rmb();
	for_each_possible_cpu(cpu)
		entered += READ_ONCE(per_cpu_ptr(function->counters, cpu)->entered);

	stats->unreturned = entered - stats->recorded - stats->filtered - stats->dropped;
	stats->filtered += rejected;
	stats->calls = rejected + entered + stats->missed_pool + stats->missed_depth +
		       stats->missed_nested;
}
