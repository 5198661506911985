// SPDX-License-Identifier: GPL-2.0

#include <linux/slab.h>

#include "capture/filter.h"
#include "function.h"
#include "lib/memory.h"
#include "spec.h"

static size_t spec_bytes(void)
{
	return kmalloc_size_roundup(sizeof(struct ks_spec)) +
	       sizeof(struct ks_verify_stats) * num_possible_cpus();
}

/**
 * ks_spec_free() - free a spec at once
 * @spec: one that has never been armed; others are retired
 *
 * Context: under ks_config_lock.
 */
void ks_spec_free(struct ks_spec *spec)
{
	struct ks_function *function, *next;

	list_for_each_entry_safe(function, next, &spec->functions, node) {
		ks_function_free(function);
		cond_resched();
	}
	ks_plans_put(&spec->plans);
	ks_filter_free(spec->policy.filter);
	ks_seen_free(spec->policy.seen);
	free_percpu(spec->policy.verify);
	kfree(spec);
	ks_memory_refund(spec_bytes());
}

/* Gives @site the types and plans of @member, which may be NULL, or else those of @spec. */
void ks_spec_choose_types(const struct ks_spec *spec, const struct ks_member *member,
			  struct ks_site *site)
{
	const struct ks_settings *settings = &spec->policy.settings;
	u32 given = member ? member->given : 0;

	site->ret = given & BIT(KS_KEY_RET) ? member->ret : settings->ret;
	site->args = given & BIT(KS_KEY_ARGS) ? member->args : settings->args;
	site->plans.fetch = given & BIT(KS_KEY_FETCH) ? member->plans.fetch : spec->plans.fetch;
	site->plans.where = given & BIT(KS_KEY_WHERE) ? member->plans.where : spec->plans.where;
	site->plans.link = given & BIT(KS_KEY_LINK) ? member->plans.link : spec->plans.link;
	if (settings->scope == KS_SCOPE_CALLEE)
		site->plans.where = NULL;
	else
		site->plans.link = NULL;
}

static size_t room_of(const struct ks_spec *spec, const struct ks_member *member)
{
	struct ks_site site;

	ks_spec_choose_types(spec, member, &site);
	return ks_args_room(&site.args, &site.plans);
}

static int make_args_room(struct ks_spec *spec, const struct ks_set *set, struct ks_error *err)
{
	const struct ks_member *member;
	size_t room = room_of(spec, NULL);

	if (set)
		list_for_each_entry(member, &set->members, node)
			room = max(room, room_of(spec, member));
	if (room > KS_MAX_ROOM)
		return ks_fail(err, -E2BIG,
			       "args, fetch and where take %zu bytes of a call, which has %d: save fewer strings",
			       room, KS_MAX_ROOM);

	/* A callee's arguments go straight into its tree. */
	if (spec->policy.settings.scope == KS_SCOPE_CALLEE) {
		spec->args_room = KS_MAX_ROOM;
	} else {
		spec->args_room = room;
		spec->policy.stash_size += room;
	}
	return 0;
}

static int policy_init(struct ks_policy *policy, const struct ks_filter *default_filter,
		       const struct ks_command *cmd, struct ks_error *err)
{
	const struct ks_settings *settings = &cmd->settings;
	struct ks_filter *filter;

	policy->settings = *settings;
	policy->min_ns = (u64)settings->min_us * NSEC_PER_USEC;
	policy->max_frames = min_t(u32, settings->depth, KS_MAX_FRAMES);
	/* Without an ftrace site the probe's ip is inside an instruction, and misleads a walk. */
	if (settings->scope == KS_SCOPE_LIBRARY)
		policy->max_frames = 0;
	policy->has_nesting = ks_scope_nests(settings->scope) || settings->scope == KS_SCOPE_LEAF || settings->fail;
	policy->args_offset = offsetof(struct ks_stash, walked) + ks_stack_size(policy->max_frames);
	policy->stash_size = policy->args_offset;

	policy->verify = alloc_percpu(struct ks_verify_stats);
	if (!policy->verify)
		return ks_fail_nomem(err);
	if (settings->processes) {
		struct ks_seen *seen = ks_seen_create(err);

		if (IS_ERR(seen))
			return PTR_ERR(seen);
		policy->seen = seen;
	}
	filter = ks_filter_derive(default_filter, settings, cmd->given, err);
	if (IS_ERR(filter))
		return PTR_ERR(filter);
	policy->filter = filter;
	return 0;
}

/**
 * ks_spec_create() - make a spec that has no functions and is in no list
 * @sink: its channel's, which must outlive it
 * @roster: likewise
 * @default_filter: what the keys that @cmd does not give refer to
 * @cmd: its name and settings
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: a spec for ks_spec_free() or ks_spec_retire(), or an ERR_PTR().
 */
struct ks_spec *ks_spec_create(struct ks_sink *sink, struct ks_roster *roster,
			       const struct ks_filter *default_filter, const struct ks_command *cmd,
			       struct ks_error *err)
{
	const struct ks_set *set = ks_set_find(&roster->sets, cmd->spec.text);
	struct ks_spec *spec;
	int ret;

	if (!set && ks_spec_name_is_set(&cmd->spec))
		return ERR_PTR(ks_fail(err, -ENOENT, "there is no set %s: give it a member first",
				       cmd->spec.text));

	ret = ks_memory_charge(spec_bytes(), "remove some specs", err);
	if (ret)
		return ERR_PTR(ret);
	spec = kzalloc(sizeof(*spec), KS_GFP);
	if (!spec) {
		ks_memory_refund(spec_bytes());
		return ERR_PTR(ks_fail_nomem(err));
	}

	spec->policy.sink = sink;
	spec->roster = roster;
	spec->name = cmd->spec;
	INIT_LIST_HEAD(&spec->functions);
	ks_attach_init(&spec->attachment, &spec->policy);
	ret = policy_init(&spec->policy, default_filter, cmd, err);
	if (!ret)
		ret = ks_plans_get(&spec->plans, &cmd->settings, KS_KEYS_ALL, sink->pid_ns, err);
	if (!ret)
		ret = make_args_room(spec, set, err);
	if (ret) {
		ks_spec_free(spec);
		return ERR_PTR(ret);
	}
	return spec;
}

static void spec_release(struct ks_retiree *retiree)
{
	ks_spec_free(container_of(retiree, struct ks_spec, retiree));
}

/* Disarms a spec that is in no list. The reaper frees it. */
void ks_spec_retire(struct ks_spec *spec)
{
	ks_spec_disable(spec);
	spec->retiree.release = spec_release;
	ks_reaper_add(&spec->retiree);
}

/* Its channel must be stopped, and have begun a new epoch. */
void ks_spec_clear(struct ks_spec *spec)
{
	/* A probe that is yet to be removed, or a preempted callback, may lead to any of them. */
	bool reachable = !ks_reaper_is_idle() || !list_empty(&spec->attachment.hooks);
	struct ks_function *function, *next;
	int cpu;

	list_for_each_entry_safe(function, next, &spec->functions, node) {
		if (reachable || ks_function_is_armed(function))
			ks_function_clear(function);
		else
			ks_function_free(function);
		cond_resched();
	}
	for_each_possible_cpu(cpu)
		*per_cpu_ptr(spec->policy.verify, cpu) = (struct ks_verify_stats){};
	ks_seen_clear(spec->policy.seen);
}

/**
 * ks_spec_stats() - sum the counters of a spec's functions
 * @spec: any
 * @stats: the result, but for its type, size and strings
 * @totals: is added to
 *
 * Context: under ks_config_lock. Handlers may be running.
 */
void ks_spec_stats(struct ks_spec *spec, struct ks_rec_stats *stats, struct ks_verify_stats *totals)
{
	const struct ks_function *function;
	struct ks_rec_function part;
	int cpu;

	*stats = (struct ks_rec_stats){
		.rec.flags = spec->attachment.ops == &ks_attach_shared ? KS_STATS_SHARED : 0,
		.state = spec->state,
		.maxactive = spec->policy.settings.maxactive,
		.functions = spec->nr_armed,
		.skipped = spec->skipped,
	};
	if (spec->policy.settings.scope == KS_SCOPE_CALLEE)
		stats->rec.flags |= KS_STATS_CALLEES;

	ks_attach_collect_misses(&spec->attachment);
	list_for_each_entry(function, &spec->functions, node) {
		ks_function_stats(function, &part);
		stats->calls += part.calls;
		stats->recorded += part.recorded;
		stats->filtered += part.filtered;
		stats->dropped += part.dropped;
		stats->unreturned += part.unreturned;
		stats->missed_pool += part.missed_pool;
		stats->missed_depth += part.missed_depth;
		stats->missed_nested += part.missed_nested;
		cond_resched();
	}

	for_each_possible_cpu(cpu) {
		const struct ks_verify_stats *verify = per_cpu_ptr(spec->policy.verify, cpu);

		stats->unwind_mismatch += READ_ONCE(verify->mismatches);
		totals->compared += READ_ONCE(verify->compared);
		totals->uncompared += READ_ONCE(verify->uncompared);
		totals->steps_fast += READ_ONCE(verify->steps_fast);
		totals->steps_kernel += READ_ONCE(verify->steps_kernel);
		totals->paths += READ_ONCE(verify->paths);
	}
}
