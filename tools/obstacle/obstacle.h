/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What stood in the way of a call, in the terms in which an administrator would change it: a
 * file's mode, a capability, a security module, a limit, or whoever holds a mount.
 */
#ifndef KRETSTACK_OBSTACLE_OBSTACLE_H
#define KRETSTACK_OBSTACLE_OBSTACLE_H

#include "analysis/cause.h"
#include "analysis/decision.h"
#include "explain/dictionary.h"
#include "lib/util.h"

enum obstacle_kind {
	OBSTACLE_PATH,
	OBSTACLE_MOUNT,
	OBSTACLE_CAPABILITY,
	OBSTACLE_POLICY,
	OBSTACLE_SECCOMP,
	OBSTACLE_LIMIT,
	OBSTACLE_POSSIBLE_LIMIT,	/* the test that compares it is not the only candidate */
	OBSTACLE_HOLDER,
	OBSTACLE_MAPPING,
	OBSTACLE_SPACE,			/* where there was none left */
	OBSTACLE_UNMAPPED_ID,
	OBSTACLE_EARLIER,		/* an error that was stored before the call, which only found it */
	OBSTACLE_DEVICE,		/* one that has no driver */
	NR_OBSTACLE_KINDS,
};

/* As JSON and recordings have them. */
extern const char *const obstacle_kinds[NR_OBSTACLE_KINDS];

/* It is all in words, so it can be saved. Its strings may have any bytes but a newline. */
struct obstacle {
	enum obstacle_kind kind;
	char *name;			/* such as "CAP_NET_ADMIN", "RLIMIT_NOFILE" or a path */
	char *text;
};

/* All zeroes is none. */
struct obstacles {
	struct obstacle *items;
	size_t count;
};

/* One that is there already is not added again. */
PRINTF_LIKE(4, 5) void obstacles_add(struct obstacles *obstacles, enum obstacle_kind kind,
				     const char *name, const char *format, ...);
bool obstacles_have(const struct obstacles *obstacles, enum obstacle_kind kind);
/* Whether they say why the call failed, so that its tests add nothing for most users. */
bool obstacles_are_the_cause(const struct obstacles *obstacles);
/* A copy of both, for obstacles_free(). Either may be NULL. */
struct obstacles obstacles_joined(const struct obstacles *first, const struct obstacles *second);
void obstacles_free(struct obstacles *obstacles);

struct objects;
struct sysctls;

/* A failure of the running kernel, and the means to look into it. */
struct inquiry {
	const struct cause *cause;
	const struct node *root;	/* it has the call's own arguments; @cause may be an earlier one's */
	int32_t error;
	const struct strings *paths;	/* those that the call was given */
	const struct decision *decision;	/* of the origin, or NULL */
	struct analysis *analysis;
	struct dictionary *dictionary;
	struct sysctls *sysctls;
	struct objects *objects;
	uint64_t first_log_record;	/* the number of the first that the run can have caused */
};

void obstacles_find(struct obstacles *obstacles, const struct inquiry *inquiry);

/* Holders come and go, so ask as soon as the call has failed. It needs only @cause and @paths. */
void obstacles_find_holders(struct obstacles *obstacles, const struct inquiry *inquiry);

/*
 * @tree is of the call that was refused, or NULL. @installers are the processes that were seen to
 * install the task's filters.
 */
void obstacles_add_seccomp(struct obstacles *obstacles, const struct ks_rec_seccomp *seccomp,
			   const struct tree *tree, const struct strings *installers);

/* For one of RLIMIT_*, whose value is @limit. */
void obstacles_add_rlimit(struct obstacles *obstacles, enum obstacle_kind kind, unsigned int resource,
			  const struct ks_rec_limit *limit);

#endif
