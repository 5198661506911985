/* SPDX-License-Identifier: GPL-2.0 */
/* What a tree says of a call, with no look at its code. */
#ifndef KRETSTACK_ANALYSIS_NODE_H
#define KRETSTACK_ANALYSIS_NODE_H

#include "arch.h"
#include "stream/tree.h"

#define NO_ARGUMENT (-1)

static inline bool node_failed(const struct node *node)
{
	return node_value(node).outcome != KS_OUTCOME_OK;
}

static inline bool node_has_errno(const struct node *node)
{
	return ks_outcome_is_errno(node_value(node).outcome);
}

/* Neither it nor any call above it in its own tree is an interrupt's. */
bool node_runs_in_task(const struct node *node);
/* Whether @node is a call that its parent made, and no interrupt's, fault's or preemption's. */
bool node_is_callee(const struct node *node);
/* Whether @node returned what @other did, under whichever type. */
bool node_returns_as(const struct node *node, const struct node *other);
/* That of the function, or 0 if it is not known. */
uint64_t node_address(const struct node *node);
/* The index of the argument's register in which @node was given the errno of @failed, or NO_ARGUMENT. */
int node_handed(const struct arch *arch, const struct node *node, const struct node *failed);
/* How many low bytes of the result's register mean something; 0 if that is not known. */
unsigned int node_result_size(const struct node *node);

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
