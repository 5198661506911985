/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a function did with the results of its callees. Return values cannot tell an errno that
 * was passed on from one that was dropped and made anew, but the paths through its code can.
 */
#ifndef KRETSTACK_ANALYSIS_FLOW_H
#define KRETSTACK_ANALYSIS_FLOW_H

#include "analysis.h"
#include "node.h"

/* Nodes are children of the call, or NULL. */
struct flow {
	const struct node *passed;	/* the last whose result it can have returned */
	const struct node *rival;	/* the one before that */
	const struct node *reason;	/* whichever test decided, this one's result was a part of it */
	const struct node *suspect;	/* or else the last whose failure one of those tests is about */
	uint64_t tests;			/* a hash of the tests that may have decided; 0 if unknown */
	bool own;			/* it can have made its result itself */
	bool stored;			/* it can have found it in memory */
	bool handed;			/* or in an argument */
	bool unseen;			/* it can have got it from a function with no probe */
	bool below;			/* what it made itself, an untraced callee did for it */
};

/* For a call that failed. Returns false if its code is missing or does not fit the tree. */
bool flow_of(struct analysis *analysis, const struct node *call, struct flow *flow);

enum fate { FATE_UNKNOWN, FATE_DROPPED, FATE_KEPT };

/* Whether the caller of a call that failed stored the errno, or handed it to another callee. */
enum fate flow_fate(struct analysis *analysis, const struct node *call);

enum storing { STORES_NOT, STORES_MAYBE, STORES_SURELY };

/* Whether @call made the errno of @failed and put it in memory, as in "*err = -EAGAIN". */
enum storing flow_storing(struct analysis *analysis, const struct node *call, const struct node *failed);

/* Whether a call that failed only returned the errno that it was given as an argument. */
bool flow_echoes(struct analysis *analysis, const struct node *call);

#endif
