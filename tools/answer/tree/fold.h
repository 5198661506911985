/* SPDX-License-Identifier: GPL-2.0 */
/* Folds the repeats among a call's children, one level at a time. */
#ifndef KRETSTACK_ANSWER_TREE_FOLD_H
#define KRETSTACK_ANSWER_TREE_FOLD_H

#include "stream/tree.h"

/* Nodes that share a line: calls from one place with one outcome, sleeps, or interrupts. */
struct repeat {
	const struct node **nodes;	/* in the order in which they began */
	size_t count;
	uint64_t total_ns;
	uint64_t self_ns;
	uint64_t calls;			/* among them and below them */
	uint64_t lost;			/* right below them */
	uint64_t lost_inside;		/* anywhere below them */
	bool holds_failure;		/* the one node is the failure, or it lies below */
};

/* The children of all nodes of a repeat. */
struct level {
	struct repeat *repeats;		/* in the order of their first nodes */
	size_t count;
	const struct node **nodes;
};

/* Adds up the nodes of @repeat. @failure is where the root's error began, or NULL. */
void repeat_sum(struct repeat *repeat, const struct node *failure);

/* A node that holds @failure, or takes most of its repeat's time, gets a repeat to itself. */
void level_fold(struct level *level, const struct repeat *parent, const struct node *failure);
void level_free(struct level *level);

#endif
