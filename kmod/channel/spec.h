/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the user asked to probe. A spec outlives its probes, which come and go
 * with modules and with enable and disable. Under ks_config_lock.
 */
#ifndef _KS_SPEC_H
#define _KS_SPEC_H

#include "lib/compat.h"
#include "parse/command.h"
#include "unwind/unwind.h"

struct ks_channel;

/* Each CPU has its own, which only its handlers write. */
struct ks_counters {
	u64 entered;
	u64 recorded;
	u64 filtered;
	u64 dropped;
	u64 missed_depth;
	struct ks_verify_stats verify;
	struct ks_stack_entry *last_stack;	/* cleared whenever the table of stacks is */
};

struct ks_spec {
	/* What handlers read. It never changes. */
	struct ks_counters __percpu *counters;
	struct ks_filter *filter;
	u64 min_ns;
	struct ks_settings settings;

	struct ks_channel *channel;
	struct list_head node;
	struct hlist_node by_name;
	struct list_head probes;
	enum ks_state state;
	u32 skipped;
	u64 missed_pool;
	u64 missed_nested;
	struct ks_spec_name name;
	struct ks_error failure;
};

/* Probes to unregister in one grace period, and specs to free after it. */
struct ks_batch {
	struct list_head probes;
	struct list_head specs;
};

#define KS_BATCH_INIT(name) { LIST_HEAD_INIT(name.probes), LIST_HEAD_INIT(name.specs) }

void ks_batch_finish(struct ks_batch *batch);

struct ks_spec *ks_spec_create(struct ks_channel *channel, const struct ks_command *cmd,
			       struct ks_error *err);
void ks_spec_free(struct ks_spec *spec);
void ks_spec_discard(struct ks_spec *spec, struct ks_batch *batch);

int ks_spec_register(struct ks_spec *spec, struct ks_batch *batch, struct ks_error *err);
int ks_spec_arm(struct ks_spec *spec, struct ks_error *err);
void ks_spec_disable(struct ks_spec *spec, struct ks_batch *batch);
void ks_spec_module_coming(struct ks_spec *spec, bool known);
void ks_spec_text_going(struct ks_spec *spec, const struct ks_range *text, struct ks_batch *batch);

void ks_spec_collect_misses(struct ks_spec *spec);
void ks_spec_clear(struct ks_spec *spec);
void ks_spec_stats(struct ks_spec *spec, struct ks_rec_stats *stats, struct ks_rec_channel *totals);

#endif /* _KS_SPEC_H */
