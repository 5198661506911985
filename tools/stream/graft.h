/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Joins trees, so that an error's way through several tasks is still that of a node's ancestors.
 * The times in such a tree do not nest. Every result is for tree_release().
 */
#ifndef KRETSTACK_STREAM_GRAFT_H
#define KRETSTACK_STREAM_GRAFT_H

#include "tree.h"

/* A call, and the tree that it is in. */
struct spot {
	struct tree *tree;
	const struct node *node;
};

/*
 * A copy of @base's tree, in which @branch and all below it is the first child of @base. The nodes
 * up to @base keep their indices. @joint needs no index, task or stack.
 */
struct tree *tree_graft(struct spot base, struct spot branch, const struct joint *joint);

/* A tree of one call, of which only its frame in @stack is known. */
struct tree *tree_of_frame(const struct stack *stack, size_t index, const struct task *task, uint64_t time_ns);

/* The same for the call with which the chain of a link began. */
struct tree *tree_of_giver(const struct node *link, uint64_t id, uint64_t time_ns);

#endif
