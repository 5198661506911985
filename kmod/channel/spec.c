// SPDX-License-Identifier: GPL-2.0

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/sched/signal.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "attach/probe.h"
#include "capture/filter.h"
#include "channel.h"
#include "lib/memory.h"
#include "spec.h"
#include "target.h"

static size_t spec_bytes(void)
{
	return roundup_pow_of_two(sizeof(struct ks_spec)) +
	       sizeof(struct ks_counters) * num_possible_cpus();
}

/* Gives a spec with no probes that is in no list, or an ERR_PTR(). */
struct ks_spec *ks_spec_create(struct ks_channel *channel, const struct ks_command *cmd,
			       struct ks_error *err)
{
	struct ks_filter *filter;
	struct ks_spec *spec;
	int ret;

	ret = ks_memory_charge(spec_bytes(), "remove some specs", err);
	if (ret)
		return ERR_PTR(ret);

	spec = kzalloc(sizeof(*spec), GFP_KERNEL);
	if (!spec) {
		ks_memory_refund(spec_bytes());
		return ERR_PTR(ks_fail_nomem(err));
	}

	spec->counters = alloc_percpu(struct ks_counters);
	filter = spec->counters ?
		 ks_filter_derive(channel->default_filter, &cmd->settings, cmd->given, err) :
		 ERR_PTR(ks_fail_nomem(err));
	if (IS_ERR(filter)) {
		ks_spec_free(spec);
		return ERR_CAST(filter);
	}

	spec->filter = filter;
	spec->min_ns = (u64)cmd->settings.min_us * NSEC_PER_USEC;
	spec->settings = cmd->settings;
	spec->channel = channel;
	spec->name = cmd->spec;
	INIT_LIST_HEAD(&spec->probes);
	return spec;
}

/* It must have no probes, not even in a batch. */
void ks_spec_free(struct ks_spec *spec)
{
	ks_filter_free(spec->filter);
	free_percpu(spec->counters);
	kfree(spec);
	ks_memory_refund(spec_bytes());
}

void ks_spec_disable(struct ks_spec *spec, struct ks_batch *batch)
{
	list_splice_tail_init(&spec->probes, &batch->probes);
	spec->state = KS_STATE_DISABLED;
}

void ks_spec_discard(struct ks_spec *spec, struct ks_batch *batch)
{
	ks_spec_disable(spec, batch);
	list_add_tail(&spec->node, &batch->specs);
}

void ks_batch_finish(struct ks_batch *batch)
{
	struct ks_spec *spec, *next;

	ks_probes_destroy(&batch->probes);
	list_for_each_entry_safe(spec, next, &batch->specs, node)
		ks_spec_free(spec);
	INIT_LIST_HEAD(&batch->specs);
}

static bool channel_probes(const struct ks_channel *channel, unsigned long addr)
{
	const struct ks_probe *probe;
	const struct ks_spec *spec;

	list_for_each_entry(spec, &channel->specs, node)
		list_for_each_entry(probe, &spec->probes, node)
			if (probe->addr == addr)
				return true;
	return false;
}

static int register_targets(struct ks_spec *spec, struct ks_buf *targets, struct ks_batch *batch,
			    struct ks_error *err)
{
	struct ks_target *target;
	bool covered = false;
	int ret, refusal = 0;

	ks_buf_for_each(target, targets) {
		if (spec->settings.unique && channel_probes(spec->channel, target->addr)) {
			covered = true;
			continue;
		}

		ret = ks_probe_create(spec, target, batch, err);
		if (ret == -EPERM || ret == -EOPNOTSUPP) {
			spec->skipped++;
			refusal = ret;
		} else if (ret) {
			return ret;
		}
		cond_resched();
	}

	return covered || !list_empty(&spec->probes) ? 0 : refusal;
}

/*
 * Gives the spec a probe for each of its functions, registered but disabled. It
 * gets none if it waits for a module. Some may be left in it after a failure.
 */
int ks_spec_register(struct ks_spec *spec, struct ks_batch *batch, struct ks_error *err)
{
	struct ks_buf targets = {};
	int ret;

	/* register_kretprobe() leaves this to its caller. */
	if (security_locked_down(LOCKDOWN_KPROBES))
		return ks_fail(err, -EACCES, "kernel lockdown (confidentiality) forbids kprobes");

	spec->skipped = 0;
	ret = ks_targets_find(&targets, &spec->name, spec->settings.exclude, err);
	if (!ret)
		ret = register_targets(spec, &targets, batch, err);
	ks_buf_free(&targets);
	return ret;
}

/* Arms all of its functions or none. The state changes only on success. */
int ks_spec_arm(struct ks_spec *spec, struct ks_error *err)
{
	struct ks_probe *probe;
	struct ks_batch batch = KS_BATCH_INIT(batch);
	int ret;

	lockdep_assert_held(&ks_config_lock);

	ret = ks_spec_register(spec, &batch, err);
	list_for_each_entry(probe, &spec->probes, node)
		ret = ret ?: ks_probe_enable(probe, err);

	if (ret)
		list_splice_init(&spec->probes, &batch.probes);
	else
		spec->state = list_empty(&spec->probes) ? KS_STATE_WAITING : KS_STATE_ARMED;
	ks_batch_finish(&batch);
	return ret;
}

void ks_spec_module_coming(struct ks_spec *spec, bool known)
{
	if (spec->state != KS_STATE_WAITING && spec->state != KS_STATE_FAILED)
		return;

	if (known ? ks_spec_arm(spec, &spec->failure) : ks_fail_nomem(&spec->failure)) {
		spec->state = KS_STATE_FAILED;
		if (spec->channel->is_default)
			pr_notice_ratelimited("%s: %s\n", spec->name.text, spec->failure.reason);
	}
}

void ks_spec_text_going(struct ks_spec *spec, const struct ks_range *text, struct ks_batch *batch)
{
	struct ks_probe *probe, *next;

	list_for_each_entry_safe(probe, next, &spec->probes, node)
		if (ks_range_has(text, probe->addr))
			list_move_tail(&probe->node, &batch->probes);

	if (spec->state == KS_STATE_ARMED && list_empty(&spec->probes))
		spec->state = spec->name.module[0] && !spec->name.address ? KS_STATE_WAITING :
									    KS_STATE_GONE;
}

void ks_spec_collect_misses(struct ks_spec *spec)
{
	struct ks_probe *probe;

	list_for_each_entry(probe, &spec->probes, node)
		ks_probe_collect_misses(probe);
}

/* The channel must be stopped. */
void ks_spec_clear(struct ks_spec *spec)
{
	int cpu;

	for_each_possible_cpu(cpu)
		*per_cpu_ptr(spec->counters, cpu) = (struct ks_counters){};
	spec->missed_pool = 0;
	spec->missed_nested = 0;
}

/* Fills in @stats, but for its header and strings, and adds to @totals. */
void ks_spec_stats(struct ks_spec *spec, struct ks_rec_stats *stats, struct ks_rec_channel *totals)
{
	struct ks_probe *probe;
	u64 entered = 0, settled;
	int cpu;

	ks_spec_collect_misses(spec);
	*stats = (struct ks_rec_stats){
		.missed_pool = spec->missed_pool,
		.missed_nested = spec->missed_nested,
		.state = spec->state,
		.maxactive = spec->settings.maxactive,
		.skipped = spec->skipped,
	};
	list_for_each_entry(probe, &spec->probes, node)
		stats->functions++;

	for_each_possible_cpu(cpu) {
		const struct ks_counters *counters = per_cpu_ptr(spec->counters, cpu);

		stats->recorded += READ_ONCE(counters->recorded);
		stats->filtered += READ_ONCE(counters->filtered);
		stats->dropped += READ_ONCE(counters->dropped);
		stats->missed_depth += READ_ONCE(counters->missed_depth);
		stats->unwind_mismatch += READ_ONCE(counters->verify.mismatches);
		totals->steps_fast += READ_ONCE(counters->verify.steps_fast);
		totals->steps_kernel += READ_ONCE(counters->verify.steps_kernel);
	}

	/* Entries are read last, so that a busy probe does not seem to return more calls. */
	smp_rmb();
	for_each_possible_cpu(cpu)
		entered += READ_ONCE(per_cpu_ptr(spec->counters, cpu)->entered);

	settled = stats->recorded + stats->filtered + stats->dropped + stats->missed_depth;
	entered = max(entered, settled);
	stats->unreturned = entered - settled;
	stats->calls = entered + stats->missed_pool + stats->missed_nested;
}
