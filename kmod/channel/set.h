/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A named list of functions with their types, which one spec then arms together.
 * Under ks_config_lock.
 */
#ifndef _KS_SET_H
#define _KS_SET_H

#include <linux/hashtable.h>

#include "parse/command.h"
#include "store/plan.h"

/* One "member" or "omit" line, or the name of a spec that is no set. */
struct ks_member {
	struct list_head node;
	struct hlist_node chain;
	const char *module;
	const char *function;
	u64 address;
	struct ks_plans plans;
	u32 given;			/* a bit for each of KS_KEYS_MEMBER that was set */
	enum ks_type ret;
	struct ks_arg_types args;
	bool glob;			/* its function is one */
	bool omit;
	bool found;			/* in the last search */
	char strings[];
};

struct ks_set {
	struct list_head node;
	char name[KS_SET_LEN];
	struct list_head members;	/* in the order of their adding */
	struct ks_member_block *block;	/* the last of those that hold them */
	u32 nr_members;
	u32 nr_globs;
	u64 bytes;
	struct hlist_head globs;
	DECLARE_HASHTABLE(by_function, 14);
};

/* The text that is being searched. */
struct ks_text {
	const char *module;		/* "" for the kernel proper */
	bool is_new;			/* it came after the spec was armed */
};

/* How well a function is matched. Of several names for one address the highest counts. */
enum ks_match {
	KS_MATCH_NONE,
	KS_MATCH_NAMESAKE,		/* a member has its name, and another address */
	KS_MATCH_GLOB,
	KS_MATCH_NAME,
	KS_MATCH_ADDRESS,
	KS_MATCH_OMITTED,
};

int ks_member_init(struct ks_member *member, const struct ks_spec_name *name, struct ks_error *err);
bool ks_member_covers(const struct ks_member *member, const struct ks_text *text);
enum ks_match ks_member_match(const struct ks_member *member, const struct ks_text *text,
			      const char *function, unsigned long addr);

struct ks_set *ks_set_find(struct list_head *sets, const char *name);
int ks_set_add(struct list_head *sets, const struct ks_command *cmd, struct pid_namespace *pid_ns,
	       struct ks_error *err);
void ks_set_free(struct ks_set *set);
enum ks_match ks_set_match(struct ks_set *set, const struct ks_text *text, const char *function,
			   unsigned long addr, const struct ks_member **best);

#endif /* _KS_SET_H */
