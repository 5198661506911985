/* SPDX-License-Identifier: GPL-2.0 */
/* Where one failing call got its error from. */
#ifndef KRETSTACK_ANSWER_WHY_VERDICT_H
#define KRETSTACK_ANSWER_WHY_VERDICT_H

#include "flow.h"

/* Nodes are children of the call, or NULL. */
struct verdict {
	const struct node *passed;	/* it returned this one's error */
	const struct node *rival;	/* or else this one's */
	const struct node *reason;	/* it failed because of what this one returned */
	const struct node *after;	/* the last call before it decided to fail */
	bool placed;			/* @after is known, even if it is NULL */
	bool proved;			/* @reason is certain */
	bool own;			/* it can have made the error itself */
	bool stored;			/* it can have found it in memory, or in an argument */
	bool handed;			/* in an argument, that is */
	bool unseen;			/* it can have got it from a function with no probe */
	bool guessed;			/* its code could not be read */
};

struct verdict verdict_of(struct analysis *analysis, const struct node *call);

static inline bool node_failed(const struct node *node)
{
	return node_value(node).outcome != KS_OUTCOME_OK;
}

static inline bool node_has_errno(const struct node *node)
{
	return node_failed(node) && node_value(node).outcome != KS_OUTCOME_NULL;
}

/* Neither it nor any call above it is an interrupt's. */
static inline bool node_runs_in_task(const struct node *node)
{
	for (; node->parent; node = node->parent)
		if (node->interrupt)
			return false;
	return true;
}

/* The frames of a call's stack that lie between it and its parent in the tree. */
struct link {
	const struct frame *unprobed;	/* innermost first */
	size_t nr_unprobed;
	const struct frame *site;	/* in the parent; NULL if that has no frame */
	bool broken;			/* the stack ends before it reaches the parent */
};

struct link link_of(const struct node *node);

/* The parent jumped away instead of calling, and so left no frame. */
static inline bool link_is_tail_call(const struct link *link)
{
	return !link->site && !link->broken;
}

#endif
