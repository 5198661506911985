// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cursor.h"
#include "lib/util.h"
#include "tree.h"

/* A large tree grows in steps, as doubling it would leap over the budget of memory. */
#define NODES_STEP	65536
#define BYTES_STEP	(4UL << 20)

/* Where an interrupt enters the kernel, on x86 and on arm64. A page fault is not one. */
static const char *const interrupt_entries[] = {
	"asm_sysvec_", "asm_common_interrupt", "asm_spurious_interrupt",
	"el1h_64_irq", "el1h_64_fiq",
};

bool stack_enters_interrupt(const struct stack *stack)
{
	for (size_t i = 0; i < stack->nr_frames; i++) {
		const char *function = stack->frames[i].function;

		for (size_t j = 0; function && j < ARRAY_SIZE(interrupt_entries); j++)
			if (!strncmp(function, interrupt_entries[j], strlen(interrupt_entries[j])))
				return true;
	}
	return false;
}

static void add_node(struct tree *tree, const struct node *node)
{
	if (tree->nr_nodes < NODES_STEP)
		tree->nodes = xgrow(tree->nodes, tree->nr_nodes, sizeof(*node));
	else if (!(tree->nr_nodes % NODES_STEP))
		tree->nodes = xreallocarray(tree->nodes, tree->nr_nodes + NODES_STEP, sizeof(*node));
	tree->nodes[tree->nr_nodes++] = *node;
	tree->lost += node->lost;
}

static void add_bytes(struct tree *tree, const void *bytes, size_t size)
{
	if (tree->nr_bytes + size >= tree->bytes_capacity) {
		tree->bytes_capacity = tree->nr_bytes + size + KS_RECORD_ALIGN +
				       min_u64(tree->nr_bytes + size, BYTES_STEP);
		tree->bytes = xreallocarray(tree->bytes, tree->bytes_capacity, 1);
	}
	memcpy(tree->bytes + tree->nr_bytes, bytes, size);
	tree->nr_bytes += size;
}

struct tree *tree_new(const struct ks_rec_tree *rec)
{
	struct tree *tree = xcalloc(1, sizeof(*tree));

	tree->id = rec->id;
	tree->signature = rec->signature;
	tree->flags = rec->rec.flags;
	tree->references = 1;
	tree->no_stack = xcalloc(1, sizeof(*tree->no_stack));
	tree->no_stack->incomplete = true;
	add_node(tree, &(struct node){ .kind = KS_NODE_CALL, .lost = rec->lost });
	return tree;
}

static const char *check_node(const struct tree *tree, const struct node *node)
{
	const struct node *last = &tree->nodes[tree->nr_nodes - 1];
	struct cursor cursor = { node->bytes, (const char *)node->bytes + node->size };
	struct argument args[KS_MAX_ARGS];

	if (tree->nr_nodes == UINT32_MAX)
		return "has too many nodes";
	if (node->depth > TREE_DEPTH_MAX)
		return "is too deep";
	if (!node->depth || node->depth > last->depth + node_is_call(last))
		return "has a node without a parent";
	if (!node_is_call(node))
		return NULL;
	if (!node->probe || !node->stack)
		return "uses a probe or a stack before it is described";
	if (take_args(&cursor, node->probe, args, &(struct bytes){}))
		return "has a call without its arguments";
	return NULL;
}

const char *tree_add(struct tree *tree, const struct ks_rec_tree *rec, const struct map *probes,
		     const struct map *stacks)
{
	struct cursor cursor = cursor_at(rec, sizeof(*rec));

	while (cursor.at < cursor.end) {
		const struct ks_rec_node *from = take_node(&cursor);
		const char *error;
		struct node node;

		if (!from)
			return "has a node of an impossible size";
		node = (struct node){
			.probe = map_get(probes, from->probe),
			.stack = from->stack ? map_get(stacks, from->stack) : tree->no_stack,
			.bytes = from + 1,
			.entry_ns = from->entry_ns,
			.return_ns = from->return_ns,
			.raw = from->value,
			.lost = from->lost,
			.depth = from->depth,
			.size = from->size - sizeof(*from),
			.kind = from->kind,
			.flags = from->flags,
			.returned = from->return_ns != 0,
		};
		error = check_node(tree, &node);
		if (error)
			return error;
		if (node.stack)
			node.interrupt = node.stack->enters_interrupt;
		else
			node.stack = tree->no_stack;
		add_node(tree, &node);
		add_bytes(tree, node.bytes, node.size);
	}
	return NULL;
}

/*
 * Links the nodes below @parent, and returns the one after them. It also makes their
 * times nest, since the kernel's clock can step back a little and a file can say anything.
 */
static struct node *link_children(struct node *parent, const struct node *end, uint64_t latest_ns)
{
	uint64_t now_ns = parent->entry_ns;
	struct node *node = parent + 1;

	if (parent->returned)
		latest_ns = clamp_u64(parent->return_ns, now_ns, latest_ns);
	while (node < end && node->depth > parent->depth) {
		struct node *child = node;

		child->parent = parent;
		child->entry_ns = clamp_u64(child->entry_ns, now_ns, latest_ns);
		node = link_children(child, end, latest_ns);
		now_ns = child->return_ns;
	}
	parent->return_ns = parent->returned ? latest_ns : now_ns;
	parent->descendants = node - parent - 1;
	return node;
}

void tree_set_stack(struct tree *tree, struct stack *stack)
{
	stack_free(tree->root_stack);
	tree->root_stack = stack->id ? NULL : stack_copy(stack);
	tree->nodes->stack = tree->root_stack ?: stack;
}

void tree_finish(struct tree *tree, const struct call *root, const void *args, uint16_t size)
{
	struct node *first = tree->nodes;
	const char *bytes;

	tree_set_stack(tree, root->stack);
	tree->task = root->task;
	first->probe = root->probe;
	first->entry_ns = root->entry_ns;
	first->return_ns = root->return_ns;
	first->raw = root->raw;
	first->size = size;
	first->returned = root->returned;

	/* Only now have the bytes stopped moving. The root's come last. */
	add_bytes(tree, args, size);
	bytes = tree->bytes;
	for (size_t i = 1; i < tree->nr_nodes; i++) {
		tree->nodes[i].bytes = bytes;
		bytes += tree->nodes[i].size;
	}
	first->bytes = bytes;
	link_children(first, first + tree->nr_nodes, UINT64_MAX);
}

struct tree *tree_hold(struct tree *tree)
{
	if (tree)
		tree->references++;
	return tree;
}

void tree_release(struct tree *tree)
{
	if (!tree || --tree->references)
		return;
	stack_free(tree->no_stack);
	stack_free(tree->root_stack);
	if (tree->own_probe) {
		free(tree->own_probe->function);
		free(tree->own_probe->module);
		free(tree->own_probe);
	}
	for (size_t i = 0; i < ARRAY_SIZE(tree->parts); i++)
		tree_release(tree->parts[i]);
	free(tree->joints);
	free(tree->bytes);
	free(tree->nodes);
	free(tree);
}

const struct node *tree_note(const struct tree *tree, enum ks_node_kind kind, size_t size)
{
	for (const struct node *node = node_end(tree->nodes) - 1;
	     node->depth == 1 && !node_is_call(node); node--)
		if (node->kind == kind && node->size >= size)
			return node;
	return NULL;
}

const struct joint *node_joint(const struct tree *tree, const struct node *node)
{
	for (; tree->nr_joints && node; node = node->parent)
		for (size_t i = 0; node->joined && i < tree->nr_joints; i++)
			if (tree->nodes + tree->joints[i].index == node)
				return &tree->joints[i];
	return NULL;
}

uint64_t node_self_ns(const struct node *node)
{
	uint64_t self_ns = node_duration(node);

	for_each_child(child, node)
		self_ns -= node_duration(child);
	return self_ns;
}

void node_call(const struct tree *tree, const struct node *node, struct call *call)
{
	struct cursor cursor = { node->bytes, (const char *)node->bytes + node->size };

	*call = (struct call){
		.probe = node->probe,
		.stack = node->stack,
		.id = node->parent ? 0 : tree->id,
		.entry_ns = node->entry_ns,
		.return_ns = node->return_ns,
		.duration_ns = node_duration(node),
		.raw = node->raw,
		.value = node_value(node),
		.returned = node->returned,
		.task = *node_task(tree, node),
	};
	take_args(&cursor, node->probe, call->args, &call->fields);
}

static struct stack *join_stacks(const struct node *node, bool tail_callers)
{
	struct stack *joined = xcalloc(1, sizeof(*joined) + KS_MAX_FRAMES * sizeof(struct frame));
	struct stack *copy;

	/* An ancestor's frame 0 is its entry. The part below has its frame, at the call. */
	for (size_t first = 0; node; node = node->parent) {
		const struct stack *part = node->stack;

		joined->truncated = part->truncated;
		joined->incomplete = part->incomplete;
		for (size_t i = first; i < part->nr_frames; i++) {
			if (joined->nr_frames == KS_MAX_FRAMES)
				joined->truncated = true;
			else
				joined->frames[joined->nr_frames++] = part->frames[i];
		}
		if (!part->relative || joined->truncated || joined->incomplete)
			break;
		first = !tail_callers || part->nr_frames > 1;
	}
	copy = stack_copy(joined);
	free(joined);
	return copy;
}

struct stack *node_whole_stack(const struct node *node)
{
	return join_stacks(node, false);
}

struct stack *node_logical_stack(const struct node *node)
{
	return join_stacks(node, true);
}
