/* SPDX-License-Identifier: GPL-2.0 */
/* A group of specs with its own settings, store and counters. */
#ifndef _KS_CHANNEL_H
#define _KS_CHANNEL_H

#include <linux/wait.h>

#include "attach/breakpoints.h"
#include "lib/lock.h"
#include "spec.h"

struct ks_channel {
	struct ks_sink sink;
	bool is_default;
	/* Held around each command, outside ks_config_lock, which arming drops for a while. */
	struct mutex command_lock;

	struct list_head node;
	struct list_head specs;		/* in the order of their adding */
	DECLARE_HASHTABLE(by_name, 12);
	unsigned int nr_specs;
	struct ks_settings defaults;
	struct ks_filter *default_filter;
	struct ks_roster roster;
	struct ks_breakpoints breakpoints;
	struct ks_listener *listener;	/* while it has roots */
	unsigned int nr_roots;		/* specs with scope=root */
	unsigned int nr_whole_roots;	/* those of them with tree=whole */
	u64 silences;			/* the canary's count when it was last looked at */
	bool blind;			/* probes have been switched off while it ran */
	bool holds;			/* the load of the module in @coming waits for it */
	bool resumes_late;		/* then no load waits until it has caught up */
	struct ks_retiree retiree;

	/*
	 * Keeps the store and the sites from being emptied, and guards the consumer. Module
	 * loads can wait for it, so user memory is never touched under it.
	 */
	struct mutex read_lock;
	wait_queue_head_t wait;
	u32 nr_streams;			/* ever opened */
	bool has_stream;
	u64 discarded;			/* records in stores that were replaced */
	struct ks_rec_loss reported;
	char coming[MODULE_NAME_LEN];	/* written under both locks */
	struct ks_range coming_core;	/* likewise: its text */
	struct ks_range coming_init;
	bool coming_is_news;		/* to the consumer */
	u32 throttle_news;		/* likewise: the max_cpu that it has passed, or 0 */
};

/* Under ks_config_lock. */
extern struct list_head ks_channels;

struct ks_channel *ks_channel_create(bool is_default);
void ks_channel_destroy(struct ks_channel *channel);
int ks_channel_set(struct ks_channel *channel, const struct ks_settings *settings, u32 given,
		   struct ks_error *err);
struct ks_spec *ks_channel_find(struct ks_channel *channel, const struct ks_spec_name *name);
struct ks_spec *ks_channel_add(struct ks_channel *channel, const struct ks_command *cmd,
			       struct ks_error *err);
void ks_channel_del(struct ks_channel *channel, struct ks_spec *spec);
void ks_channel_del_all(struct ks_channel *channel);
void ks_channel_run(struct ks_channel *channel, bool running);
void ks_channel_heed_meter(struct ks_channel *channel);
void ks_channel_clear(struct ks_channel *channel);
bool ks_channel_was_blind(struct ks_channel *channel);
u64 ks_channel_dropped(const struct ks_channel *channel);
u64 ks_channel_overwritten(const struct ks_channel *channel);

#endif /* _KS_CHANNEL_H */
