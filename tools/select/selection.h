/* SPDX-License-Identifier: GPL-2.0 */
/* The specs that a command will add: one record a call, each with the right types. */
#ifndef KRETSTACK_SELECT_SELECTION_H
#define KRETSTACK_SELECT_SELECTION_H

#include "match.h"
#include "stream/filter.h"
#include "types.h"

#define DEPTH_FULL (-1)

/* How the user wants functions probed. A number that was not given is 0, and a string NULL. */
struct probe_settings {
	struct strings excludes;
	const struct filter *filter;
	bool args;
	const char *arg_types;
	const char *ret;
	uint32_t maxactive;
	int depth;			/* DEPTH_FULL if not given */
};

/* Functions that are probed alike. One that an earlier group has stays in that group. */
struct group {
	const struct strings *patterns;
	/* Such as "scope=inner errors=all". A key here replaces the one from options or BTF. */
	const char *settings;
	int tag;		/* comes back in struct probe and struct stats */
	bool all_tasks;		/* ignore --pid, --comm, --cgroup and the COMMAND */
	bool all_calls;		/* ignore --errors, --errno and --min-time */
	bool own_types;		/* ignore --ret, --args, --arg-types and --exclude */
	bool optional;		/* quietly skip what is unknown or cannot be probed */
};

struct target {
	char *spec;
	char *function;			/* NULL for a MODULE:GLOB, which the module expands */
	char *module;
	char *exclude;			/* for that glob */
	size_t functions;		/* as far as is known */
	struct prototype *prototype;
	const char *untyped;		/* why it has none */
	struct group group;		/* without its patterns; the settings are a copy */
	bool exact;
	bool waiting;
	bool cloned;
};

/* An empty one has only @settings and the catalog's files, channel and debug.settings set. */
struct selection {
	const struct probe_settings *settings;
	struct catalog catalog;
	struct types types;
	struct target **targets;
	size_t count;
	struct strings skipped;		/* why each was left out by a glob */
	struct map taken;		/* the identities of the targets' functions */
	void *by_spec;			/* a tree of the targets */
};

/* Returns how many functions the group adds, a glob of unknown size being one; or -1. */
int selection_add(struct selection *selection, const struct group *group);
const struct target *selection_find(const struct selection *selection, const char *spec);
/* Frees what only further groups would need. */
void selection_trim(struct selection *selection);
void selection_free(struct selection *selection);

/* Says what a user should know about the targets before trusting the output. */
void selection_advise(struct selection *selection);

#endif
