/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that a command will probe: each of them once, and with the right types. */
#ifndef KRETSTACK_SELECT_SELECTION_H
#define KRETSTACK_SELECT_SELECTION_H

#include <string.h>

#include "match.h"
#include "stream/filter.h"
#include "types.h"

#define DEPTH_FULL (-1)

/* How the user wants functions probed. A number that was not given is 0, and a string NULL. */
struct probe_settings {
	struct strings excludes;
	const struct filter *filter;
	bool args;
	bool clues;			/* also save what explains a refusal: see stream/clues.h */
	bool links;			/* follow what trees hand over: see stream/handovers.h */
	const char *arg_types;
	const char *ret;
	struct strings expressions;	/* of --arg */
	struct strings by;
	struct where *where;
	uint32_t maxactive;
	int depth;			/* DEPTH_FULL if not given */
};

/* Functions that are probed alike. One that an earlier group has stays in that group. */
struct group {
	const struct strings *patterns;
	/* Such as "scope=inner errors=all". A key here replaces the one from options or BTF. */
	const char *settings;
	/* NULL for the selection's. It is copied, but not what it points to. */
	const struct probe_settings *probe;
	int tag;		/* comes back in struct probe and struct stats */
	bool all_tasks;		/* ignore --pid, --comm, --cgroup and the COMMAND */
	bool all_calls;		/* ignore --errors, --errno and --min-time */
	bool own_types;		/* ignore --ret, --args, --arg-types and --exclude */
	bool optional;		/* quietly skip what is unknown or cannot be probed */
};

/* A group as the module knows it. */
struct set {
	struct set *next;
	char name[16];			/* such as "%0" */
	struct group group;		/* without its pointers, but for a copy of the settings */
	struct probe_settings probe;
	struct patterns excludes;
	struct strings texts;		/* what the user wrote */
	struct patterns patterns;
	size_t functions;
	bool follows_modules;		/* a module that loads later can add to it */
	bool has_own_ret;		/* its options or settings override the prototypes' */
	bool has_own_args;		/* likewise */
};

/* Whether its functions' arguments are saved with the types of their prototypes. */
static inline bool set_has_typed_args(const struct set *set)
{
	return set->probe.args && !set->has_own_args;
}

static inline bool set_has_expressions(const struct set *set)
{
	return set->probe.expressions.count || set->probe.by.count || set->probe.where;
}

/* The functions of one name in a set. Each has a line in a list, and stats of its own. */
struct target {
	char *spec;
	char *function;			/* NULL for a MODULE:GLOB, which the module expands */
	char *module;
	size_t functions;		/* as far as is known */
	struct prototype *prototype;
	const char *untyped;		/* why it has none */
	struct set *set;
	struct ks_rec_stats *stats;	/* for the caller; from malloc() */
	char *plan;			/* its fetch, where and link keys, or NULL: see expr/plan.h */
	size_t strings;			/* about how many that makes it save */
	bool left_out;			/* it lacks what an expression needs */
	bool exact;
	bool waiting;
	bool cloned;
	bool was_armed;			/* for the caller */
};

/* An empty one has only @settings and the catalog's files, channel and debug.settings set. */
struct selection {
	const struct probe_settings *settings;
	struct catalog catalog;
	struct types types;
	struct set *sets;		/* in the order of their groups */
	struct target **targets;
	size_t count;
	struct arena arena;		/* has the targets and their names */
	struct strings skipped;		/* why each was left out by a glob */
	struct map taken;		/* the targets, by the identities of their functions */
	struct map by_spec;		/* the same, by a hash of their specs */
	struct map replaced;		/* prototypes that probes may still point to */
	/* If set, it is given the functions of each chosen module while that waits to load. */
	void (*watch)(void *watcher, const struct symbols *symbols);
	void *watcher;
};

/* Returns how many functions the group adds, a glob of unknown size being one; or -1. */
int selection_add(struct selection *selection, const struct group *group);
struct target *selection_find(const struct selection *selection, const char *spec);
/* The target MODULE:FUNCTION, which is added to @set if no set has it. */
struct target *selection_get(struct selection *selection, struct set *set, const char *module,
			     const char *function);
/* The target of a function that the module has armed for @set. */
struct target *selection_target_of(struct selection *selection, struct set *set,
				   const struct probe *probe);
/* Frees what only further groups would need. */
void selection_trim(struct selection *selection);
void selection_free(struct selection *selection);

/* Does the pattern stand for functions of modules that load later? */
bool follows_modules(struct catalog *catalog, const struct pattern *pattern);

/*
 * Reads the types of a module that is being loaded. Calls @update for each target that
 * is new or whose types are not what the module was told.
 */
void selection_module_coming(struct selection *selection, const char *module,
			     void (*update)(struct target *target, void *data), void *data);

/* Says what a user should know about the targets before trusting the output. */
void selection_advise(struct selection *selection);

#endif
