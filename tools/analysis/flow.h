/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a function did with the results of its callees. Return values cannot tell an errno that
 * was passed on from one that was dropped and made anew, but the function's code can: it is
 * replayed with the calls and the results that the tree has.
 */
#ifndef KRETSTACK_ANALYSIS_FLOW_H
#define KRETSTACK_ANALYSIS_FLOW_H

#include "analysis.h"
#include "stream/tree.h"

/* Nodes are children of the call, or NULL. */
struct flow {
	uint32_t sources;		/* enum provenance: where its result can have come from */
	const struct node *passed;	/* the last whose result it can have returned */
	const struct node *rival;	/* the one before that */
	const struct node *reason;	/* its result left the call no other way to end */
	const struct node *after;	/* the last call before the result was certain */
	bool placed;			/* @after is known, even if it is NULL */
	bool tested;			/* @after's result was tested, and another could have helped */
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

/* Whether @node is a call that its parent made, and no interrupt's or fault's. */
bool node_is_callee(const struct node *node);
/* Whether @node returned what @other did, under whichever type. */
bool node_returns_as(const struct node *node, const struct node *other);

#endif
