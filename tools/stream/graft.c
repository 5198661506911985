// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "graft.h"
#include "lib/util.h"
#include "link.h"

static void add_joint(struct tree *tree, const struct joint *joint, size_t index)
{
	tree->joints = xgrow(tree->joints, tree->nr_joints, sizeof(*tree->joints));
	tree->joints[tree->nr_joints] = *joint;
	tree->joints[tree->nr_joints++].index = index;
}

/* Gives each node the parent that its depth implies. */
static void relink(struct tree *tree)
{
	struct node *open = tree->nodes;

	open->descendants = 0;
	for (struct node *node = tree->nodes + 1; node < tree->nodes + tree->nr_nodes; node++) {
		while (open->depth >= node->depth)
			open = tree->nodes + (open->parent - tree->nodes);
		node->parent = open;
		node->descendants = 0;
		open = node;
	}
	for (size_t i = tree->nr_nodes - 1; i; i--)
		tree->nodes[tree->nodes[i].parent - tree->nodes].descendants += 1 + tree->nodes[i].descendants;
}

struct tree *tree_graft(struct spot base, struct spot branch, const struct joint *joint)
{
	size_t at = base.node - base.tree->nodes + 1, added = 1 + branch.node->descendants;
	struct tree *tree = xcalloc(1, sizeof(*tree));
	struct joint new = *joint;
	struct node *top;

	*tree = (struct tree){
		.nodes = xcalloc(base.tree->nr_nodes + added, sizeof(struct node)),
		.nr_nodes = base.tree->nr_nodes + added,
		.task = base.tree->task, .id = base.tree->id, .lost = base.tree->lost,
		.signature = base.tree->signature, .flags = base.tree->flags,
		.is_implied = base.tree->is_implied, .references = 1,
		.parts = { tree_hold(base.tree), tree_hold(branch.tree) },
		.root_stack = node_whole_stack(branch.node),
	};
	top = mempcpy(tree->nodes, base.tree->nodes, at * sizeof(*top));
	memcpy(mempcpy(top, branch.node, added * sizeof(*top)), base.tree->nodes + at,
	       (base.tree->nr_nodes - at) * sizeof(*top));
	for (size_t i = 0; i < added; i++)
		top[i].depth = top[i].depth - branch.node->depth + base.node->depth + 1;
	top->joined = true;
	top->interrupt = false;
	top->stack = tree->root_stack;
	relink(tree);

	for (const struct joint *old = base.tree->joints; old < base.tree->joints + base.tree->nr_joints; old++)
		add_joint(tree, old, old->index < at ? old->index : old->index + added);
	new.task = *node_task(branch.tree, branch.node);
	add_joint(tree, &new, at);
	return tree;
}

/* @stack becomes the tree's, and its first frame names the function. */
static struct tree *tree_of_stack(struct stack *stack, const struct task *task, uint64_t time_ns)
{
	struct tree *tree = xcalloc(1, sizeof(*tree));

	tree->own_probe = xcalloc(1, sizeof(*tree->own_probe));
	tree->own_probe->function = xstrdup(stack->frames->function ?: "?");
	tree->own_probe->module = stack->frames->module ? xstrdup(stack->frames->module) : NULL;
	tree->own_probe->ret = KS_TYPE_VOID;
	tree->root_stack = stack;
	tree->nodes = xmemdup(&(struct node){
		.probe = tree->own_probe, .stack = stack, .bytes = tree, .entry_ns = time_ns,
		.return_ns = time_ns, .kind = KS_NODE_CALL, .returned = true,
	}, sizeof(struct node));
	tree->nr_nodes = 1;
	tree->task = *task;
	tree->references = 1;
	tree->is_implied = true;
	return tree;
}

struct tree *tree_of_frame(const struct stack *stack, size_t index, const struct task *task, uint64_t time_ns)
{
	struct stack *rest = stack_copy(stack);

	rest->id = 0;
	rest->nr_frames -= index;
	memmove(rest->frames, rest->frames + index, rest->nr_frames * sizeof(*rest->frames));
	return tree_of_stack(rest, task, time_ns);
}

struct tree *tree_of_giver(const struct node *link, uint64_t id, uint64_t time_ns)
{
	struct stack *stack = xcalloc(1, sizeof(*stack) + sizeof(struct frame));
	struct task task = link_task(node_link(link));
	struct tree *tree;

	stack->nr_frames = 1;
	stack->frames[0] = (struct frame){ .address = link->probe->address, .function = link->probe->function,
					   .module = link->probe->module, .exact = true };
	tree = tree_of_stack(stack, &task, time_ns);
	tree->id = id;
	tree->own_probe->syscall = link->probe->syscall;
	tree->nodes->entry_ns = min_u64(node_link(link)->call_ns, time_ns);
	return tree;
}
