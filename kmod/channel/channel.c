// SPDX-License-Identifier: GPL-2.0

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/jhash.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "attach/canary.h"
#include "attach/frees.h"
#include "attach/listener.h"
#include "attach/processes.h"
#include "capture/fault.h"
#include "capture/filter.h"
#include "capture/meter.h"
#include "capture/wake.h"
#include "channel.h"
#include "lib/memory.h"
#include "upkeep.h"

#define MAX_PRIVATE_CHANNELS	64
#define MAX_SPECS		32768

LIST_HEAD(ks_channels);
static unsigned int nr_channels;

static void wake_reader(struct irq_work *work)
{
	wake_up_interruptible(&container_of(work, struct ks_channel, sink.wake)->wait);
}

static void channel_free(struct ks_channel *channel)
{
	free_percpu(channel->sink.meter);
	free_percpu(channel->sink.dropped);
	vfree(channel);
}

/**
 * ks_channel_create() - make a channel that has no specs
 * @is_default: it is that of the module's parameters and files, and starts out running
 *
 * Context: under ks_config_lock.
 * Return: a channel for ks_channel_destroy(), or an ERR_PTR().
 */
struct ks_channel *ks_channel_create(bool is_default)
{
	struct ks_channel *channel;

	lockdep_assert_held(&ks_config_lock);
	if (nr_channels > MAX_PRIVATE_CHANNELS)
		return ERR_PTR(-ENOSPC);

	channel = __vmalloc(sizeof(*channel), KS_GFP | __GFP_ZERO);
	if (!channel)
		return ERR_PTR(-ENOMEM);

	channel->sink.dropped = alloc_percpu_gfp(u64, KS_GFP);
	channel->sink.meter = alloc_percpu_gfp(struct ks_meter, KS_GFP);
	if (!channel->sink.dropped || !channel->sink.meter) {
		channel_free(channel);
		return ERR_PTR(-ENOMEM);
	}

	channel->is_default = is_default;
	channel->sink.started = is_default;
	channel->sink.running = is_default;
	channel->sink.fires_events = is_default;
	if (!is_default && task_active_pid_ns(current) != &init_pid_ns)
		channel->sink.pid_ns = get_pid_ns(task_active_pid_ns(current));

	INIT_LIST_HEAD(&channel->specs);
	INIT_LIST_HEAD(&channel->roster.sets);
	ks_sites_init(&channel->roster.sites);
	ks_settings_init(&channel->defaults);
	channel->sink.max_cpu = channel->defaults.max_cpu;
	mutex_init(&channel->command_lock);
	mutex_init(&channel->read_lock);
	init_waitqueue_head(&channel->wait);
	ks_wake_add(&channel->sink, wake_reader);

	list_add_tail(&channel->node, &ks_channels);
	nr_channels++;
	return channel;
}

static void channel_release(struct ks_retiree *retiree)
{
	struct ks_channel *channel = container_of(retiree, struct ks_channel, retiree);

	ks_wake_del(&channel->sink);
	ks_faults_clear(&channel->sink);
	ks_breakpoints_free(&channel->breakpoints);
	ks_store_free(channel->sink.store);
	ks_sites_prune(&channel->roster.sites);
	ks_filter_free(channel->default_filter);
	if (channel->sink.pid_ns)
		put_pid_ns(channel->sink.pid_ns);
	mutex_destroy(&channel->read_lock);
	channel_free(channel);
}

/**
 * ks_channel_destroy() - stop a channel, and give it to the reaper
 * @channel: one that has no reader
 *
 * Context: under ks_config_lock.
 */
void ks_channel_destroy(struct ks_channel *channel)
{
	channel->sink.started = false;
	WRITE_ONCE(channel->sink.running, false);
	ks_channel_del_all(channel);
	list_del(&channel->node);
	nr_channels--;

	channel->retiree.release = channel_release;
	ks_reaper_add(&channel->retiree);
}

/**
 * ks_channel_dropped() - count the records that there was no room for
 * @channel: any
 *
 * Context: under its read_lock.
 * Return: the count since the last clear.
 */
u64 ks_channel_dropped(const struct ks_channel *channel)
{
	u64 dropped = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		dropped += READ_ONCE(*per_cpu_ptr(channel->sink.dropped, cpu));
	return dropped;
}

/**
 * ks_channel_overwritten() - count the records that were lost before they were read
 * @channel: any
 *
 * Context: under ks_config_lock or its read_lock.
 * Return: the count since the last clear.
 */
u64 ks_channel_overwritten(const struct ks_channel *channel)
{
	const struct ks_store *store = channel->sink.store;

	return channel->discarded +
	       (ks_store_has_ring(store) ? ring_buffer_overruns(store->ring.buffer) : 0);
}

/* For a channel that no call is being added to. Under its read_lock. */
static void forget_open_calls(struct ks_channel *channel)
{
	const struct ks_store *store = channel->sink.store;

	WRITE_ONCE(channel->sink.epoch, channel->sink.epoch + 1);
	/* Even in a stopped channel, a root of the last epoch may be giving its chunks back. */
	if (store && store->chunks.memory)
		synchronize_rcu();
}

static int replace_store(struct ks_channel *channel, const struct ks_settings *settings,
			 struct ks_error *err)
{
	struct ks_store *old = channel->sink.store, *store;
	bool was_running = channel->sink.started;

	store = ks_store_create(settings, channel->is_default, old, err);
	if (IS_ERR(store))
		return PTR_ERR(store);

	/* The probes of specs that were deleted may not be out of the kernel yet. */
	if (!ks_reaper_is_idle())
		ks_channel_run(channel, false);

	mutex_lock(&channel->read_lock);
	if (ks_store_has_ring(old))
		channel->discarded = ks_channel_overwritten(channel) +
				     ring_buffer_entries(old->ring.buffer);
	forget_open_calls(channel);
	channel->sink.store = store;
	mutex_unlock(&channel->read_lock);

	ks_channel_run(channel, was_running && !READ_ONCE(channel->sink.overrun));
	ks_store_free(old);
	return 0;
}

/**
 * ks_channel_set() - change the defaults
 * @channel: any
 * @settings: all of the new ones
 * @given: a bit for each key that was set anew
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0, or a negative errno and then nothing has changed.
 */
int ks_channel_set(struct ks_channel *channel, const struct ks_settings *settings, u32 given,
		   struct ks_error *err)
{
	u32 changed = ks_settings_diff(&channel->defaults, settings) & KS_KEYS_STORE;
	struct ks_filter *filter;
	int ret;

	if (changed && channel->nr_specs)
		return ks_fail(err, -EBUSY, "%s can change only while the channel has no specs",
			       ks_settings_key_name(__ffs(changed)));
	if (channel->is_default && (settings->tree_kb || settings->hold_ms))
		return ks_fail(err, -EINVAL, "tree_kb and hold_ms are for " KS_DEVICE);
	if (channel->is_default && (settings->user_kb || settings->user_buffer_kb))
		return ks_fail(err, -EINVAL, "user_kb and user_buffer_kb are for " KS_DEVICE);

	filter = ks_filter_derive(channel->default_filter, settings, given, err);
	if (IS_ERR(filter))
		return PTR_ERR(filter);

	ret = changed ? replace_store(channel, settings, err) : 0;
	if (!ret) {
		swap(channel->default_filter, filter);
		channel->defaults = *settings;
		WRITE_ONCE(channel->sink.max_cpu, settings->max_cpu);
	}
	ks_filter_free(filter);
	return ret;
}

static u32 hash_name(const struct ks_spec_name *name)
{
	return jhash(name->function, strlen(name->function), 0);
}

/**
 * ks_channel_find() - look a spec up
 * @channel: any
 * @name: as it was added
 *
 * Context: under ks_config_lock, which keeps the result alive.
 * Return: the spec, or NULL.
 */
struct ks_spec *ks_channel_find(struct ks_channel *channel, const struct ks_spec_name *name)
{
	struct ks_spec *spec;

	hash_for_each_possible(channel->by_name, spec, by_name, hash_name(name))
		if (ks_spec_name_equal(&spec->name, name))
			return spec;
	return NULL;
}

static int check_addition(struct ks_channel *channel, const struct ks_command *cmd,
			  struct ks_error *err)
{
	if (ks_channel_find(channel, &cmd->spec))
		return ks_fail(err, -EEXIST, "%s has been added already", cmd->spec.text);
	if (channel->nr_specs == MAX_SPECS)
		return ks_fail(err, -ENOSPC, "a channel has at most %d specs", MAX_SPECS);
	if (cmd->settings.scope == KS_SCOPE_ROOT &&
	    (!cmd->settings.tree_kb || cmd->settings.mode != KS_MODE_STREAM))
		return ks_fail(err, -EINVAL,
			       "scope=root needs a channel of " KS_DEVICE " with tree_kb and mode=stream");
	if (cmd->settings.user_kb &&
	    (!cmd->settings.user_buffer_kb || cmd->settings.mode != KS_MODE_STREAM))
		return ks_fail(err, -EINVAL,
			       "user_kb needs a channel of " KS_DEVICE " with user_buffer_kb and mode=stream");
	if (cmd->settings.processes && (channel->is_default || cmd->settings.mode != KS_MODE_STREAM))
		return ks_fail(err, -EINVAL,
			       "processes=1 needs a channel of " KS_DEVICE " with mode=stream");
	if (!cmd->settings.fail)
		return 0;
	if (channel->is_default || cmd->settings.mode != KS_MODE_STREAM ||
	    (cmd->settings.scope != KS_SCOPE_ANY && cmd->settings.scope != KS_SCOPE_LEAF))
		return ks_fail(err, -EINVAL,
			       "fail=1 needs a channel of " KS_DEVICE " with mode=stream, and scope=any or leaf");
	return ks_faults_allowed(err);
}

static void del_root(struct ks_channel *channel, bool whole)
{
	if (whole && !--channel->nr_whole_roots)
		ks_listener_hear_sleeps(channel->listener, false);
	if (!--channel->nr_roots) {
		ks_listener_retire(channel->listener);
		channel->listener = NULL;
	}
}

static int add_root(struct ks_channel *channel, bool whole, struct ks_error *err)
{
	if (!channel->nr_roots) {
		struct ks_listener *listener = ks_listener_create(&channel->sink, err);

		if (IS_ERR(listener))
			return PTR_ERR(listener);
		channel->listener = listener;
	}
	channel->nr_roots++;
	if (whole && !channel->nr_whole_roots++ && ks_listener_hear_sleeps(channel->listener, true)) {
		del_root(channel, whole);
		return ks_fail_nomem(err);
	}
	return 0;
}

static int prepare_watch(struct ks_channel *channel, struct ks_error *err)
{
	struct ks_store *store = channel->sink.store;
	struct ks_addresses *watched;

	if (channel->is_default || store->counting)
		return ks_fail(err, -EINVAL,
			       "scope=allocate and scope=release need a channel of " KS_DEVICE " with mode=stream");
	if (store->watched)
		return 0;

	watched = ks_addresses_create(err);
	if (IS_ERR(watched))
		return PTR_ERR(watched);
	store->watched = watched;
	return 0;
}

/* Hooks what a spec needs besides its functions. After a failure nothing is hooked. */
static int hook_events(struct ks_channel *channel, struct ks_policy *policy, struct ks_error *err)
{
	const struct ks_settings *settings = &policy->settings;
	int ret = settings->processes ? ks_processes_hook(policy, err) : 0;

	if (ret)
		return ret;
	if (settings->scope == KS_SCOPE_ROOT)
		ret = add_root(channel, settings->tree == KS_TREE_WHOLE, err);
	else if (settings->scope == KS_SCOPE_ALLOCATE)
		ret = ks_frees_hook(policy, err);
	if (ret && settings->processes)
		ks_processes_unhook(policy);
	return ret;
}

/**
 * ks_channel_add() - add a spec and arm it
 * @channel: owns the spec
 * @cmd: its name and settings
 * @err: why it failed
 *
 * Context: under the channel's command_lock, and ks_config_lock, which it may drop and retake.
 * Return: the spec; or an ERR_PTR(), and then nothing stays armed.
 */
struct ks_spec *ks_channel_add(struct ks_channel *channel, const struct ks_command *cmd,
			       struct ks_error *err)
{
	struct ks_spec *spec;
	int ret;

	ret = check_addition(channel, cmd, err);
	if (!ret && !channel->sink.store)
		ret = replace_store(channel, &channel->defaults, err);
	if (!ret && (cmd->settings.scope == KS_SCOPE_ALLOCATE ||
		     cmd->settings.scope == KS_SCOPE_RELEASE))
		ret = prepare_watch(channel, err);
	if (ret)
		return ERR_PTR(ret);

	spec = ks_spec_create(&channel->sink, &channel->roster, channel->default_filter, cmd, err);
	if (IS_ERR(spec))
		return spec;

	/* What happened before the first spec does not count. */
	ks_channel_was_blind(channel);
	/* Its first probes fire long before its last are armed. */
	ks_upkeep_get();
	spec->nr_before = channel->nr_specs;
	ret = ks_spec_arm(spec, err);
	if (!ret)
		ret = hook_events(channel, &spec->policy, err);
	if (ret) {
		ks_upkeep_put();
		ks_spec_retire(spec);
		return ERR_PTR(ret);
	}

	list_add_tail(&spec->node, &channel->specs);
	hash_add(channel->by_name, &spec->by_name, hash_name(&spec->name));
	channel->nr_specs++;
	return spec;
}

/**
 * ks_channel_del() - remove a spec, whose records stay
 * @channel: its channel
 * @spec: goes to the reaper
 *
 * Context: under ks_config_lock.
 */
void ks_channel_del(struct ks_channel *channel, struct ks_spec *spec)
{
	if (channel->nr_specs == 1)
		ks_channel_was_blind(channel);

	if (spec->policy.settings.scope == KS_SCOPE_ROOT)
		del_root(channel, spec->policy.settings.tree == KS_TREE_WHOLE);
	if (spec->policy.settings.scope == KS_SCOPE_ALLOCATE)
		ks_frees_unhook(&spec->policy);
	if (spec->policy.settings.processes)
		ks_processes_unhook(&spec->policy);

	list_del(&spec->node);
	hash_del(&spec->by_name);
	channel->nr_specs--;
	ks_upkeep_put();
	ks_spec_retire(spec);
}

/**
 * ks_channel_del_all() - remove all specs, sets and branches
 * @channel: any
 *
 * Context: under ks_config_lock.
 */
void ks_channel_del_all(struct ks_channel *channel)
{
	struct ks_spec *spec, *next_spec;
	struct ks_set *set, *next_set;

	list_for_each_entry_safe(spec, next_spec, &channel->specs, node) {
		ks_channel_del(channel, spec);
		cond_resched();
	}
	list_for_each_entry_safe(set, next_set, &channel->roster.sets, node)
		ks_set_free(set);
	ks_breakpoints_drop_all(&channel->breakpoints);
}

/**
 * ks_channel_was_blind() - have calls gone unseen because probes were switched off?
 * @channel: any
 *
 * Context: under ks_config_lock.
 * Return: true if that was found while it ran with specs, since the last clear.
 */
bool ks_channel_was_blind(struct ks_channel *channel)
{
	u64 silences = ks_canary_silences();

	if (silences != channel->silences && channel->sink.started && channel->nr_specs)
		channel->blind = true;
	channel->silences = silences;
	return channel->blind;
}

/* @max_cpu is the share that it has passed; 0 takes back what has not been read. */
static void tell_reader_of_throttle(struct ks_channel *channel, u32 max_cpu)
{
	mutex_lock(&channel->read_lock);
	channel->throttle_news = max_cpu;
	if (max_cpu) {
		WRITE_ONCE(channel->sink.reader_waits, false);
		wake_up_interruptible(&channel->wait);
	}
	mutex_unlock(&channel->read_lock);
}

/**
 * ks_channel_run() - start or stop a channel
 * @channel: any
 * @running: if false, no handler is adding to it any more when this returns
 *
 * Context: under ks_config_lock.
 */
void ks_channel_run(struct ks_channel *channel, bool running)
{
	struct ks_spec *spec;

	if (channel->sink.started == running)
		return;
	if (running) {
		ks_meter_reset(&channel->sink);
		tell_reader_of_throttle(channel, 0);
	}

	/* What waits for a grace period is as good as freed, however lazy RCU is. */
	if (!running && channel->sink.store && channel->sink.store->watched)
		rcu_barrier();

	ks_channel_was_blind(channel);
	list_for_each_entry(spec, &channel->specs, node) {
		ks_attach_collect_misses(&spec->attachment);
		if (running)
			ks_attach_run(&spec->attachment, true);
	}

	/* While it was stopped, nothing took a reused address's ticket away. */
	if (running && channel->sink.store)
		ks_links_clear(channel->sink.store->links);

	channel->sink.started = running;
	/* Pairs with the handlers, which then see the effects of a clear. */
	smp_store_release(&channel->sink.running, running);
	if (running) {
		ks_channel_was_blind(channel);
		return;
	}

	/* Only now, or a call could be recorded without its callees. */
	synchronize_rcu();
	list_for_each_entry(spec, &channel->specs, node)
		ks_attach_run(&spec->attachment, false);
	if (channel->sink.overrun) {
		pr_warn("a channel has stopped: its handlers took over %u%% of a CPU for %d s (max_cpu)\n",
			channel->sink.max_cpu, KS_THROTTLE_SECONDS);
		tell_reader_of_throttle(channel, channel->sink.max_cpu);
	}
}

/**
 * ks_channel_heed_meter() - finish stopping a channel whose handlers have found it over its share
 * @channel: any
 *
 * Context: under ks_config_lock.
 */
void ks_channel_heed_meter(struct ks_channel *channel)
{
	if (READ_ONCE(channel->sink.overrun))
		ks_channel_run(channel, false);
}

/**
 * ks_channel_clear() - empty a channel's records, totals and counters
 * @channel: its open calls are forgotten
 *
 * Context: under ks_config_lock.
 */
void ks_channel_clear(struct ks_channel *channel)
{
	bool was_running = channel->sink.started;
	struct ks_spec *spec;
	int cpu;

	ks_channel_run(channel, false);

	mutex_lock(&channel->read_lock);
	forget_open_calls(channel);
	list_for_each_entry(spec, &channel->specs, node)
		ks_spec_clear(spec);
	if (channel->sink.store)
		ks_store_clear(channel->sink.store);
	ks_sites_prune(&channel->roster.sites);
	for_each_possible_cpu(cpu)
		*per_cpu_ptr(channel->sink.dropped, cpu) = 0;
	channel->discarded = 0;
	channel->reported = (struct ks_rec_loss){};
	mutex_unlock(&channel->read_lock);

	channel->blind = false;
	ks_channel_run(channel, was_running && !READ_ONCE(channel->sink.overrun));
}
