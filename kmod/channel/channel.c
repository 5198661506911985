// SPDX-License-Identifier: GPL-2.0

#include <linux/jhash.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>

#include "capture/filter.h"
#include "channel.h"
#include "spec.h"
#include "symbols/history.h"

#define MAX_PRIVATE_CHANNELS	64
#define MAX_SPECS		32768

DEFINE_MUTEX(ks_config_lock);

static LIST_HEAD(channels);
static unsigned int nr_channels;

/* A handler may hold the run queue's lock, so it wakes the reader through this. */
static void wake_reader(struct irq_work *work)
{
	wake_up_interruptible(&container_of(work, struct ks_channel, wake)->wait);
}

/* Gives an ERR_PTR() on failure. */
struct ks_channel *ks_channel_create(bool is_default)
{
	struct ks_channel *channel;

	lockdep_assert_held(&ks_config_lock);
	if (nr_channels > MAX_PRIVATE_CHANNELS)
		return ERR_PTR(-ENOSPC);

	channel = kzalloc(sizeof(*channel), GFP_KERNEL);
	if (!channel)
		return ERR_PTR(-ENOMEM);

	channel->is_default = is_default;
	channel->running = is_default;
	if (!is_default && task_active_pid_ns(current) != &init_pid_ns)
		channel->pid_ns = get_pid_ns(task_active_pid_ns(current));

	INIT_LIST_HEAD(&channel->specs);
	hash_init(channel->by_name);
	ks_settings_init(&channel->defaults);
	ks_sites_init(&channel->sites);
	mutex_init(&channel->read_lock);
	init_waitqueue_head(&channel->wait);
	init_irq_work(&channel->wake, wake_reader);

	list_add_tail(&channel->node, &channels);
	nr_channels++;
	return channel;
}

void ks_channel_destroy(struct ks_channel *channel)
{
	struct ks_spec *spec, *next;
	struct ks_batch batch = KS_BATCH_INIT(batch);

	WRITE_ONCE(channel->running, false);
	list_for_each_entry_safe(spec, next, &channel->specs, node)
		ks_channel_del(channel, spec, &batch);
	ks_batch_finish(&batch);
	irq_work_sync(&channel->wake);

	list_del(&channel->node);
	nr_channels--;

	ks_store_free(channel->store);
	ks_sites_prune(&channel->sites);
	ks_filter_free(channel->default_filter);
	if (channel->pid_ns)
		put_pid_ns(channel->pid_ns);
	mutex_destroy(&channel->read_lock);
	kfree(channel);
}

u64 ks_channel_overwritten(const struct ks_channel *channel)
{
	const struct ks_store *store = channel->store;

	return channel->discarded +
	       (ks_store_has_ring(store) ? ring_buffer_overruns(store->ring.buffer) : 0);
}

static int replace_store(struct ks_channel *channel, const struct ks_settings *settings,
			 struct ks_error *err)
{
	struct ks_store *old = channel->store, *store;

	store = ks_store_create(settings, channel->is_default, old, err);
	if (IS_ERR(store))
		return PTR_ERR(store);

	mutex_lock(&channel->read_lock);
	if (ks_store_has_ring(old))
		channel->discarded = ks_channel_overwritten(channel) +
				     ring_buffer_entries(old->ring.buffer);
	channel->store = store;
	channel->epoch++;
	mutex_unlock(&channel->read_lock);

	ks_store_free(old);
	return 0;
}

int ks_channel_set(struct ks_channel *channel, const struct ks_settings *settings, u32 given,
		   struct ks_error *err)
{
	u32 changed = ks_settings_diff(&channel->defaults, settings) & KS_KEYS_CHANNEL;
	struct ks_filter *filter;
	int ret;

	if (changed && channel->nr_specs)
		return ks_fail(err, -EBUSY, "%s can change only while the channel has no specs",
			       ks_settings_key_name(__ffs(changed)));

	filter = ks_filter_derive(channel->default_filter, settings, given, err);
	if (IS_ERR(filter))
		return PTR_ERR(filter);

	ret = changed ? replace_store(channel, settings, err) : 0;
	if (!ret) {
		swap(channel->default_filter, filter);
		channel->defaults = *settings;
	}
	ks_filter_free(filter);
	return ret;
}

static u32 hash_name(const struct ks_spec_name *name)
{
	return jhash(name->function, strlen(name->function), 0);
}

struct ks_spec *ks_channel_find(struct ks_channel *channel, const struct ks_spec_name *name)
{
	struct ks_spec *spec;

	hash_for_each_possible(channel->by_name, spec, by_name, hash_name(name))
		if (ks_spec_name_equal(&spec->name, name))
			return spec;
	return NULL;
}

/* Gives an ERR_PTR() on failure, and then nothing was armed. */
struct ks_spec *ks_channel_add(struct ks_channel *channel, const struct ks_command *cmd,
			       struct ks_error *err)
{
	struct ks_spec *spec;
	int ret;

	if (ks_channel_find(channel, &cmd->spec))
		return ERR_PTR(ks_fail(err, -EEXIST, "%s has been added already", cmd->spec.text));
	if (channel->nr_specs == MAX_SPECS)
		return ERR_PTR(ks_fail(err, -ENOSPC, "a channel has at most %d specs", MAX_SPECS));

	ret = channel->store ? 0 : replace_store(channel, &channel->defaults, err);
	if (ret)
		return ERR_PTR(ret);

	spec = ks_spec_create(channel, cmd, err);
	if (IS_ERR(spec))
		return spec;

	ret = ks_spec_arm(spec, err);
	if (ret) {
		ks_spec_free(spec);
		return ERR_PTR(ret);
	}

	list_add_tail(&spec->node, &channel->specs);
	hash_add(channel->by_name, &spec->by_name, hash_name(&spec->name));
	channel->nr_specs++;
	return spec;
}

void ks_channel_del(struct ks_channel *channel, struct ks_spec *spec, struct ks_batch *batch)
{
	list_del(&spec->node);
	hash_del(&spec->by_name);
	channel->nr_specs--;
	ks_spec_discard(spec, batch);
}

/* When this has stopped the channel, no handler is adding to it any more. */
void ks_channel_run(struct ks_channel *channel, bool running)
{
	struct ks_spec *spec;

	if (channel->running == running)
		return;

	list_for_each_entry(spec, &channel->specs, node)
		ks_spec_collect_misses(spec);

	/* Pairs with the handlers, which then see the effects of a clear. */
	smp_store_release(&channel->running, running);
	if (!running)
		synchronize_rcu();
}

void ks_channel_clear(struct ks_channel *channel)
{
	bool was_running = channel->running;
	struct ks_spec *spec;

	ks_channel_run(channel, false);

	mutex_lock(&channel->read_lock);
	WRITE_ONCE(channel->epoch, channel->epoch + 1);
	if (channel->store)
		ks_store_clear(channel->store);
	ks_sites_prune(&channel->sites);
	atomic64_set(&channel->dropped, 0);
	channel->discarded = 0;
	channel->reported = (struct ks_rec_loss){};
	mutex_unlock(&channel->read_lock);

	list_for_each_entry(spec, &channel->specs, node)
		ks_spec_clear(spec);
	ks_channel_run(channel, was_running);
}

/* @known is false if there was no memory for the module's record. */
void ks_channels_module_coming(const char *name, bool known)
{
	struct ks_channel *channel;
	struct ks_spec *spec;

	list_for_each_entry(channel, &channels, node)
		list_for_each_entry(spec, &channel->specs, node)
			if (!strcmp(spec->name.module, name))
				ks_spec_module_coming(spec, known);
}

void ks_channels_text_going(const struct ks_module *module, bool init_only)
{
	struct ks_channel *channel;
	struct ks_spec *spec;
	struct ks_batch batch = KS_BATCH_INIT(batch);

	list_for_each_entry(channel, &channels, node) {
		list_for_each_entry(spec, &channel->specs, node) {
			ks_spec_text_going(spec, &module->init, &batch);
			if (!init_only)
				ks_spec_text_going(spec, &module->core, &batch);
		}
	}
	ks_batch_finish(&batch);
}
