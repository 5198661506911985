/* SPDX-License-Identifier: GPL-2.0 */
/* Follows the error of a call in a tree back to where it began. */
#ifndef KRETSTACK_ANALYSIS_CAUSE_H
#define KRETSTACK_ANALYSIS_CAUSE_H

#include "verdict.h"

#define MAX_ALTERNATIVES 3

/* Another origin, which the evidence does not rule out. */
struct alternative {
	const struct node *origin;
	const struct node *fork;	/* the call on the way to it whose parent was in doubt */
};

/* The error's way up is that of @origin's ancestors. A node that does not apply is NULL. */
struct cause {
	struct tree *tree;
	const struct node *failed;	/* the call that was asked about */
	const struct node *origin;
	const struct node *reason;	/* the callee whose result made @origin fail */
	const struct node *reason_origin;	/* where that one's own errno began */
	const struct node *after;	/* with no reason: a callee whose failure may be one */
	const struct node *reader;	/* it took the errno from where it had been stored */
	struct alternative alternatives[MAX_ALTERNATIVES];
	size_t nr_alternatives;
	uint64_t tests;			/* a hash of the tests that may have decided in @origin */
	uint64_t lost;			/* callees that are missing along the way */
	bool proved;			/* @reason is certain */
	bool stored;			/* @origin found the errno in memory */
	bool may_be_stored;		/* it can have, if it did not make it itself */
	bool unseen;			/* a callee without a probe may have given it to @origin */
	bool guessed;			/* some function's code could not be read */
};

/* The cause does not hold @tree. */
struct cause cause_find(struct analysis *analysis, struct tree *tree, const struct node *failed);

/*
 * The call that made @callee's errno, NULL, bool, -1, 0 or 1. Gives NULL if that is in doubt, if
 * @callee is NULL, and for any other result, which speaks for itself.
 */
const struct node *cause_of_result(struct analysis *analysis, const struct node *callee);

/*
 * The last call at or below @within that made @reader's errno and stored it, instead of returning
 * it; or NULL. The two may be in different trees.
 */
const struct node *cause_find_maker(struct analysis *analysis, const struct node *within,
				    const struct node *reader, enum storing *storing);

/* What makes two causes the same answer. */
uint64_t cause_identity(const struct cause *cause);

#endif
