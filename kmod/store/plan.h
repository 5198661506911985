/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A fetch, where or link setting in the form that handlers follow. Thousands of functions
 * may have the same one, so equal plans are one object. A plan never changes.
 */
#ifndef _KS_PLAN_H
#define _KS_PLAN_H

#include <linux/list.h>

#include "parse/settings.h"
#include "parse/test.h"

struct pid_namespace;

struct ks_plan {
	unsigned int nr;
	struct ks_field *fields;	/* of a fetch setting, and otherwise NULL */
	struct ks_test *tests;		/* of a where setting, and otherwise NULL */
	struct ks_link_step *steps;		/* of a link setting, and otherwise NULL */
	enum ks_key key;
	struct pid_namespace *pid_ns;	/* for $pid; NULL for the initial one */
	const char *text;
	struct hlist_node node;
	unsigned int users;
	unsigned int bytes;
};

/* Those of a member, spec or site. Each is NULL if its setting is empty. */
struct ks_plans {
	struct ks_plan *fetch;
	struct ks_plan *where;
	struct ks_plan *link;
};

int ks_plans_get(struct ks_plans *plans, const struct ks_settings *settings, u32 keys,
		 struct pid_namespace *pid_ns, struct ks_error *err);
void ks_plans_hold(const struct ks_plans *plans);
void ks_plans_put(const struct ks_plans *plans);

#endif /* _KS_PLAN_H */
