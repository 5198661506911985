/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the user asked to probe. A spec outlives its probes, which come and go
 * with modules and with enable and disable. Under ks_config_lock.
 */
#ifndef _KS_SPEC_H
#define _KS_SPEC_H

#include "attach/attach.h"
#include "attach/reaper.h"
#include "target.h"

/* What the specs of one channel have in common. */
struct ks_roster {
	struct ks_sites sites;
	struct list_head sets;
	const struct ks_attach_ops *tree_ops;	/* of its roots and callees, once there is one */
	bool arming;			/* a spec is, and may have dropped ks_config_lock */
	DECLARE_HASHTABLE(armed, 12);	/* their functions, by address */
};

struct ks_spec {
	struct ks_policy policy;
	struct ks_attachment attachment;
	struct ks_plans plans;
	size_t args_room;		/* the most that a function of it can have */
	struct ks_roster *roster;
	struct list_head functions;	/* all that it has armed since the last clear */
	enum ks_state state;
	u32 nr_before;			/* the specs that its channel had when it was added */
	u32 nr_armed;
	u32 skipped;
	struct ks_spec_name name;
	struct ks_error failure;

	struct list_head node;		/* these two are its channel's */
	struct hlist_node by_name;
	struct ks_retiree retiree;
};

struct ks_spec *ks_spec_create(struct ks_sink *sink, struct ks_roster *roster,
			       const struct ks_filter *default_filter, const struct ks_command *cmd,
			       struct ks_error *err);
void ks_spec_free(struct ks_spec *spec);
void ks_spec_retire(struct ks_spec *spec);
void ks_spec_choose_types(const struct ks_spec *spec, const struct ks_member *member,
			  struct ks_site *site);
void ks_spec_clear(struct ks_spec *spec);
void ks_spec_stats(struct ks_spec *spec, struct ks_rec_stats *stats, struct ks_verify_stats *totals);

/* In arm.c. */
int ks_spec_check(struct ks_spec *spec, struct ks_buf *targets, struct ks_error *err);
struct ks_site ks_spec_describe(const struct ks_spec *spec, const struct ks_target *target);
int ks_spec_arm(struct ks_spec *spec, struct ks_error *err);
void ks_spec_disable(struct ks_spec *spec);
void ks_spec_module_coming(struct ks_spec *spec, const char *name, const struct ks_module *module);
bool ks_spec_text_going(struct ks_spec *spec, const struct ks_range *text);

#endif /* _KS_SPEC_H */
