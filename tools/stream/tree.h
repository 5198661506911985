/* SPDX-License-Identifier: GPL-2.0 */
/* What happened inside a root. */
#ifndef KRETSTACK_STREAM_TREE_H
#define KRETSTACK_STREAM_TREE_H

#include "lib/map.h"
#include "model.h"

/* No kernel stack holds more calls, and it bounds the recursion of whoever walks a tree. */
#define TREE_DEPTH_MAX 1024

/*
 * A call, or something else that happened in one. A node's time lies within its parent's,
 * and ends before that of its next sibling begins. Only calls have children.
 */
struct node {
	const struct probe *probe;	/* only a call is sure to have one */
	struct stack *stack;		/* relative, but for the root's; it may have no frames */
	const struct node *parent;	/* NULL for the root */
	const void *bytes;		/* what followed its struct ks_rec_node, aligned to 8 */
	uint64_t entry_ns;
	uint64_t return_ns;		/* unless @returned, when it was last known to be open */
	uint64_t raw;
	uint32_t descendants;		/* they follow it in the tree's array */
	uint32_t lost;			/* calls right below it that are missing */
	uint16_t depth;			/* 0 for the root */
	uint16_t size;			/* of @bytes */
	uint8_t kind;			/* enum ks_node_kind, or one that is not known here */
	uint8_t flags;			/* KS_NODE_* */
	bool returned;
	bool interrupt;			/* an interrupt ran it: it is no callee of its parent */
	bool no_errno;			/* its result looks like one, but is only a number */
	bool joined;			/* it ran elsewhere, and was grafted on its parent: see graft.h */
};

/* How the error of a node that is joined came to its parent. */
struct joint {
	size_t index;			/* of the node */
	struct task task;		/* that ran it */
	uint64_t kinds;			/* as in a link: how the work went there */
	const char *back;		/* a constant such as "the socket's error": how the error came back */
	bool by_time;			/* no object proves that they belong together */
};

/* It has its own copy of everything but probes, and stacks that have an id. */
struct tree {
	struct node *nodes;		/* in the order in which they began; the root is first */
	size_t nr_nodes;
	struct task task;
	uint64_t id;			/* of the root's call */
	uint64_t lost;			/* the sum over its nodes */
	uint32_t signature;
	uint16_t flags;			/* KS_TREE_* */
	bool linked;			/* a link has begun it: see link.h */
	bool is_implied;		/* its root was not recorded, and has no arguments or result */
	struct joint *joints;
	size_t nr_joints;

	/* The rest is private. */
	unsigned int references;
	char *bytes;
	size_t nr_bytes;
	size_t bytes_capacity;
	struct stack *no_stack;
	struct stack *root_stack;
	struct probe *own_probe;
	struct tree *parts[2];		/* of a graft: they have its nodes' bytes and stacks */
};

static inline const struct node *tree_root(const struct tree *tree)
{
	return tree->nodes;
}

static inline bool node_is_call(const struct node *node)
{
	return node->kind == KS_NODE_CALL;
}

/* What follows @node's last descendant in the array. */
static inline const struct node *node_end(const struct node *node)
{
	return node + 1 + node->descendants;
}

/* Whether @node, which may be NULL, is @outer or lies below it. */
static inline bool node_contains(const struct node *outer, const struct node *node)
{
	return node && outer <= node && node < node_end(outer);
}

/* These two return NULL if there is none. */
static inline const struct node *node_first_child(const struct node *node)
{
	return node->descendants ? node + 1 : NULL;
}

static inline const struct node *node_next_sibling(const struct node *node)
{
	return node->parent && node_end(node) < node_end(node->parent) ? node_end(node) : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): @child is a name that it declares. */
#define for_each_child(child, of) \
	for (const struct node *child = node_first_child(of); child; \
	     child = node_next_sibling(child))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint64_t node_duration(const struct node *node)
{
	return node->return_ns - node->entry_ns;
}

/* It is void, with the outcome OK, unless @node is a call that has returned. */
static inline struct ks_value node_value(const struct node *node)
{
	enum ks_type type = node_is_call(node) && node->returned ? node->probe->ret : KS_TYPE_VOID;
	struct ks_value value = ks_value_of(type, node->raw);

	if (!node->no_errno)
		return value;
	if (type == KS_TYPE_PTR)
		return ks_value_plain(value.bits, KS_FORM_POINTER);
	return ks_value_plain(value.bits, type == KS_TYPE_U64 ? KS_FORM_UNSIGNED : value.form);
}

/* The branches that a call took are too fine a grain for a picture of the tree. */
static inline bool node_is_shown(const struct node *node)
{
	return node_is_call(node) || node->kind == KS_NODE_SLEEP || node->kind == KS_NODE_MESSAGE;
}

/* For a KS_NODE_SLEEP. */
static inline bool node_was_preempted(const struct node *node)
{
	return node->raw;
}

static inline const char *sleep_name(const struct node *node)
{
	return node_was_preempted(node) ? "<preempted>" : "<asleep>";
}

/* The root's node of that kind, if it has one with at least @size bytes; or NULL. */
const struct node *tree_note(const struct tree *tree, enum ks_node_kind kind, size_t size);

/* The nearest at or above @node, or NULL. */
const struct joint *node_joint(const struct tree *tree, const struct node *node);

static inline const struct task *node_task(const struct tree *tree, const struct node *node)
{
	const struct joint *joint = node_joint(tree, node);

	return joint ? &joint->task : &tree->task;
}

/* Its time, less that of its callees and sleeps. */
uint64_t node_self_ns(const struct node *node);

/* Fills @call, arguments included, from a node that is a call. It points into the tree. */
void node_call(const struct tree *tree, const struct node *node, struct call *call);

/* The stack that @node was entered on, from its ancestors' parts. stack_free() it. */
struct stack *node_whole_stack(const struct node *node);

/* The same, with a frame too for each ancestor that has left none by making a tail call. */
struct stack *node_logical_stack(const struct node *node);

/* An event's tree lasts as long as the event, unless it is held. call_copy() holds it too. */
struct tree *tree_hold(struct tree *tree);
void tree_release(struct tree *tree);

/* For the decoder: tree_new(), then tree_add() for each record, then tree_finish(). */
struct tree *tree_new(const struct ks_rec_tree *rec);
/* Returns NULL, or what is wrong with @rec. The maps are by id. */
const char *tree_add(struct tree *tree, const struct ks_rec_tree *rec, const struct map *probes,
		     const struct map *stacks);
/* @args are the @size bytes from which @root's arguments were read. */
void tree_finish(struct tree *tree, const struct call *root, const void *args, uint16_t size);
/* Replaces the root's stack. */
void tree_set_stack(struct tree *tree, struct stack *stack);
bool stack_enters_interrupt(const struct stack *stack);

#endif
