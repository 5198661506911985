/* SPDX-License-Identifier: GPL-2.0 */
/* Where one failing call got its error from. */
#ifndef KRETSTACK_ANALYSIS_VERDICT_H
#define KRETSTACK_ANALYSIS_VERDICT_H

#include "flow.h"

/* Nodes are children of the call, or NULL. */
struct verdict {
	const struct node *passed;	/* it returned this one's error */
	const struct node *rival;	/* or else this one's */
	const struct node *reason;	/* it failed because of what this one returned */
	const struct node *after;	/* with no reason: a failure that may be one */
	uint64_t tests;			/* as in struct flow */
	bool proved;			/* @reason is certain */
	bool own;			/* it can have made the error itself */
	bool stored;			/* it can have found it in memory, or in an argument */
	bool handed;			/* in an argument, that is */
	bool unseen;			/* it can have got it from a function with no probe */
	bool below;			/* what it made itself, such a function did for it */
	bool guessed;			/* its code could not be read */
};

struct verdict verdict_of(struct analysis *analysis, const struct node *call);

#endif
