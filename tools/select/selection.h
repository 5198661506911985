/* SPDX-License-Identifier: GPL-2.0 */
/* The specs that a command will add: one record a call, each with the right types. */
#ifndef KRETSTACK_SELECTION_H
#define KRETSTACK_SELECTION_H

#include "live/session.h"
#include "match.h"
#include "types.h"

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

/* Zeroes and catalog.options and .channel make an empty one. */
struct selection {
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
void advise(struct selection *selection);

#endif
