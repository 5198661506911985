/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a branch would have led had it gone the other way. These walks are blind: that a second
 * test would have failed as well does not make the first any less of a reason.
 */
#ifndef KRETSTACK_ANALYSIS_ESCAPE_H
#define KRETSTACK_ANALYSIS_ESCAPE_H

#include "paths.h"

#define MAX_LANDMARKS 24

/* One arm of the conditional instruction that ends a block. */
struct branch {
	const struct block *block;
	enum arm arm;
};

static inline const struct edge *branch_edge(struct branch branch)
{
	return &branch.block->edges[branch.arm];
}

enum outlook {
	OUTLOOK_SAME,		/* the function would have returned the same */
	OUTLOOK_OTHER_ERROR,
	OUTLOOK_SUCCESS,	/* or, if the goal is no errno, anything else */
	OUTLOOK_UNKNOWN,	/* code is missing */
};

struct escape {
	enum outlook outlook;	/* the best on any path */
	bool meets_pin;		/* a path that was tried has a branch of @pinned */
};

/* @pinned is as in struct walk. */
struct escape escape_of(const struct paths *paths, struct branch branch, const struct map *pinned);
/* Whether the instruction at @address can run after the other arm. */
bool escape_reaches(const struct paths *paths, struct branch branch, uint64_t address);
/* Whether it could have run after the call that ends @block, had that returned 0. */
bool success_reaches(struct paths *paths, const struct block *block, uint64_t address);

/* A call, an open branch or a return. */
struct landmark {
	uint64_t address;
	uint64_t kind;		/* equal for copies that the compiler has made of one piece of code */
	size_t level;		/* how many open branches come before it */
};

/* Those on the other arm, up to the first call on each path. Only the first has level 0. */
struct landmarks {
	struct landmark all[MAX_LANDMARKS];
	size_t count;
};

struct landmarks escape_landmarks(const struct paths *paths, struct branch branch);

/* A bit for each register that holds a constant goal, and one for all slots. */
uint64_t goal_holders(const struct state *state, uint64_t loaded_at);
/* For each conditional instruction, by address: its holders on every path of the code, plus a higher bit. */
struct map holders_on_all_paths(struct paths *paths);

#endif
