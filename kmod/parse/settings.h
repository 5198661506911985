/* SPDX-License-Identifier: GPL-2.0 */
/* The key=value vocabulary. It needs no kernel, and is tested on the host. */
#ifndef _KS_SETTINGS_H
#define _KS_SETTINGS_H

#include <linux/kernel.h>
#include <uapi/kretstack_value.h>

#include "condition.h"
#include "fetch.h"
#include "lib/error.h"
#include "link.h"

#define KS_DEPTH_FULL	(KS_MAX_FRAMES + 1)
#define KS_MAX_PIDS	64

enum ks_key {
	KS_KEY_MAXACTIVE,
	KS_KEY_DEPTH,
	KS_KEY_RET,
	KS_KEY_ARGS,
	KS_KEY_FETCH,
	KS_KEY_WHERE,
	KS_KEY_LINK,
	KS_KEY_ERRORS,
	KS_KEY_MIN_US,
	KS_KEY_PID,
	KS_KEY_FOLLOW,
	KS_KEY_COMM,
	KS_KEY_CGROUP,
	KS_KEY_EXCLUDE,
	KS_KEY_UNIQUE,
	KS_KEY_SELF,
	KS_KEY_SCOPE,
	KS_KEY_ATTACH,
	KS_KEY_TREE,
	KS_KEY_TREE_MAX_KB,
	KS_KEY_USER_KB,
	KS_KEY_PROCESSES,
	KS_KEY_FAIL,
	KS_KEY_MODE,
	KS_KEY_BUFFER_KB,
	KS_KEY_STACKS,
	KS_KEY_UNWINDER,
	KS_KEY_TREE_KB,
	KS_KEY_HOLD_MS,
	KS_KEY_USER_BUFFER_KB,
	KS_KEY_MAX_CPU,
	KS_NR_KEYS
};

#define KS_KEYS_ALL	((1U << KS_NR_KEYS) - 1)
#define KS_KEYS_SPEC	((1U << KS_KEY_MODE) - 1)
#define KS_KEYS_CHANNEL	(KS_KEYS_ALL & ~KS_KEYS_SPEC)
/* Those that cannot change while there are specs. */
#define KS_KEYS_STORE	(KS_KEYS_CHANNEL & ~(1U << KS_KEY_MAX_CPU))
#define KS_KEYS_MEMBER	(1U << KS_KEY_RET | 1U << KS_KEY_ARGS | 1U << KS_KEY_FETCH | \
			 1U << KS_KEY_WHERE | 1U << KS_KEY_LINK)
/* Those that do nothing in the default channel. */
#define KS_KEYS_PRIVATE	(1U << KS_KEY_TREE | 1U << KS_KEY_TREE_MAX_KB | 1U << KS_KEY_TREE_KB | \
			 1U << KS_KEY_HOLD_MS | 1U << KS_KEY_USER_KB | 1U << KS_KEY_USER_BUFFER_KB | \
			 1U << KS_KEY_PROCESSES | 1U << KS_KEY_LINK | 1U << KS_KEY_FAIL)

enum ks_scope {
	KS_SCOPE_ANY,
	KS_SCOPE_OUTER,
	KS_SCOPE_INNER,
	KS_SCOPE_ALLOCATE,
	KS_SCOPE_RELEASE,
	KS_SCOPE_ROOT,
	KS_SCOPE_CALLEE,
	KS_SCOPE_HELPER,
	KS_SCOPE_LIBRARY,	/* a helper that need not have an ftrace site */
	KS_SCOPE_LEAF,		/* inside an outer call, where the other scopes take no notice of it */
};

enum ks_attach { KS_ATTACH_AUTO, KS_ATTACH_KRETPROBE, KS_ATTACH_SHARED };
enum ks_tree_kind { KS_TREE_WHOLE, KS_TREE_FAILURES };
enum ks_mode { KS_MODE_STREAM, KS_MODE_COUNT };
enum ks_unwinder { KS_UNWINDER_AUTO, KS_UNWINDER_KERNEL, KS_UNWINDER_VERIFY };

struct ks_arg_types {
	u8 nr;
	u8 types[KS_MAX_ARGS];
};

/* The outcomes to keep, a bit each: all of them when the filter is off. */
struct ks_outcomes {
	u64 bits[KS_OUTCOME_NULL / 64 + 1];
};

struct ks_pid_list {
	u32 nr;
	u32 pids[KS_MAX_PIDS];
};

/* What a value does not use is zero, so that values compare with memcmp(). */
struct ks_settings {
	u32 depth;
	u32 ret;		/* enum ks_type */
	u32 min_us;
	u32 self;
	u32 scope;		/* enum ks_scope */
	u32 attach;		/* enum ks_attach */
	u32 tree;		/* enum ks_tree_kind */
	u32 tree_max_kb;
	u32 maxactive;
	u32 follow;
	u32 unique;
	u32 mode;		/* enum ks_mode */
	u32 buffer_kb;
	u32 stacks;
	u32 unwinder;		/* enum ks_unwinder */
	u32 tree_kb;
	u32 hold_ms;
	u32 user_kb;
	u32 user_buffer_kb;
	u32 max_cpu;
	u32 processes;
	u32 fail;
	struct ks_arg_types args;
	struct ks_outcomes errors;
	struct ks_pid_list pid;
	char comm[64];
	char cgroup[1024];
	char exclude[1024];
	char fetch[KS_FIELDS_LEN];
	char where[KS_CONDITION_LEN];
	char link[KS_LINK_LEN];
};

static inline bool ks_outcomes_have(const struct ks_outcomes *set, u32 outcome)
{
	return set->bits[outcome / 64] >> (outcome % 64) & 1;
}

static inline bool ks_scope_is_in_trees(enum ks_scope scope)
{
	return scope == KS_SCOPE_ROOT || scope == KS_SCOPE_CALLEE;
}

static inline bool ks_scope_is_helper(enum ks_scope scope)
{
	return scope == KS_SCOPE_HELPER || scope == KS_SCOPE_LIBRARY;
}

/* Can its calls be the parents of others, outside of trees? */
static inline bool ks_scope_nests(enum ks_scope scope)
{
	return scope == KS_SCOPE_OUTER || scope == KS_SCOPE_INNER || scope == KS_SCOPE_ALLOCATE ||
	       ks_scope_is_helper(scope);
}

/* Can its functions lack an ftrace site? */
static inline bool ks_settings_take_library(const struct ks_settings *settings)
{
	return settings->scope == KS_SCOPE_LIBRARY || (settings->fail && settings->attach == KS_ATTACH_KRETPROBE);
}

void ks_settings_init(struct ks_settings *settings);
int ks_settings_set(struct ks_settings *settings, const char *name, char *value,
		    struct ks_error *err);
u32 ks_settings_diff(const struct ks_settings *a, const struct ks_settings *b);
const char *ks_settings_key_name(enum ks_key key);
size_t ks_settings_format(const struct ks_settings *settings, u32 mask, char *dst, size_t size);

#endif /* _KS_SETTINGS_H */
