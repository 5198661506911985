/* SPDX-License-Identifier: GPL-2.0 */
/* From a spec to the functions that it means. Under ks_config_lock. */
#ifndef _KS_TARGET_H
#define _KS_TARGET_H

#include "lib/buf.h"
#include "set.h"

struct ks_module;

struct ks_query {
	const struct ks_spec_name *name;
	struct ks_set *set;		/* if that is the name of one */
	const char *exclude;		/* globs, with commas between them */
	const struct ks_module *coming;	/* the one text to search, or NULL for all */
	bool library;			/* what it names exactly needs no ftrace site */
};

/* Its pointers last as long as the query and the lock. */
struct ks_target {
	const char *function;
	const char *module;		/* "" in the kernel proper */
	unsigned long addr;
	const struct ks_member *member;	/* of the set, or NULL */
	const char *unfit;		/* why it cannot be probed, to follow its name; or NULL */
	s16 error;			/* then -EPERM or -EOPNOTSUPP */
	u8 flags;			/* KS_PROBE_* */
	u8 match;			/* enum ks_match */
	u32 place;			/* in the list of the kernel's functions, from 1; or 0 */
};

int ks_targets_find(struct ks_buf *targets, const struct ks_query *query, struct ks_error *err);

static inline size_t ks_targets_count(const struct ks_buf *targets)
{
	return targets->len / sizeof(struct ks_target);
}

#endif /* _KS_TARGET_H */
