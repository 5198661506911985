/* SPDX-License-Identifier: GPL-2.0 */
/* A set of specs with its own settings, store and counters. */
#ifndef _KS_CHANNEL_H
#define _KS_CHANNEL_H

#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/wait.h>

#include "parse/command.h"
#include "store/site.h"
#include "store/store.h"

struct ks_batch;
struct ks_module;

/*
 * Serialises every change to channels, specs, probes and the list of modules. It
 * is taken before a channel's read_lock. Handlers take neither.
 */
extern struct mutex ks_config_lock;

struct ks_channel {
	/* What handlers read. */
	bool running;
	bool is_default;
	bool reader_waits;
	u32 epoch;			/* counts clears; older calls are forgotten */
	struct ks_store *store;		/* replaced only while there are no specs */
	struct pid *reader;		/* the process whose calls are left out */
	struct pid_namespace *pid_ns;	/* NULL for the initial one */

	struct list_head node;
	struct list_head specs;		/* in the order of their adding */
	DECLARE_HASHTABLE(by_name, 10);
	unsigned int nr_specs;
	struct ks_settings defaults;
	struct ks_filter *default_filter;
	struct ks_sites sites;

	/* Keeps the store and the sites from being emptied, and guards the consumer. */
	struct mutex read_lock;
	wait_queue_head_t wait;
	struct irq_work wake;
	u32 nr_streams;			/* ever opened */
	bool has_stream;
	atomic64_t dropped;
	u64 discarded;			/* records in stores that were replaced */
	struct ks_rec_loss reported;
};

/* Under ks_config_lock. */
struct ks_channel *ks_channel_create(bool is_default);
void ks_channel_destroy(struct ks_channel *channel);
int ks_channel_set(struct ks_channel *channel, const struct ks_settings *settings, u32 given,
		   struct ks_error *err);
struct ks_spec *ks_channel_find(struct ks_channel *channel, const struct ks_spec_name *name);
struct ks_spec *ks_channel_add(struct ks_channel *channel, const struct ks_command *cmd,
			       struct ks_error *err);
void ks_channel_del(struct ks_channel *channel, struct ks_spec *spec, struct ks_batch *batch);
void ks_channel_run(struct ks_channel *channel, bool running);
void ks_channel_clear(struct ks_channel *channel);
void ks_channels_module_coming(const char *name, bool known);
void ks_channels_text_going(const struct ks_module *module, bool init_only);

/* Under either lock. */
u64 ks_channel_overwritten(const struct ks_channel *channel);

#endif /* _KS_CHANNEL_H */
