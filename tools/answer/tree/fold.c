// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "fold.h"
#include "lib/util.h"

void repeat_sum(struct repeat *repeat, const struct node *failure)
{
	for (size_t i = 0; i < repeat->count; i++) {
		const struct node *node = repeat->nodes[i];

		repeat->total_ns += node_duration(node);
		repeat->self_ns += node_self_ns(node);
		repeat->lost += node->lost;
		repeat->holds_failure |= node_contains(node, failure);
		for (const struct node *below = node; below < node_end(node); below++) {
			repeat->calls += node_is_call(below);
			repeat->lost_inside += below->lost;
		}
	}
}

static int compare_pointers(const void *a, const void *b)
{
	return compare_numbers((uintptr_t)a, (uintptr_t)b);
}

/* Gives 0 for nodes that can share a line. */
static int compare_kinds(const struct node *a, const struct node *b)
{
	if (a->interrupt || b->interrupt)
		return compare_numbers(a->interrupt, b->interrupt);
	if (a->kind != b->kind)
		return compare_numbers(a->kind, b->kind);
	if (a->kind == KS_NODE_MESSAGE)
		return compare_pointers(a, b);
	if (a->kind == KS_NODE_SLEEP)
		return compare_numbers(node_was_preempted(a), node_was_preempted(b));
	if (a->stack != b->stack)
		return compare_pointers(a->stack, b->stack);
	if (a->probe != b->probe)
		return compare_pointers(a->probe, b->probe);
	if (node_value(a).outcome != node_value(b).outcome)
		return compare_numbers(node_value(a).outcome, node_value(b).outcome);
	return compare_numbers(a->flags << 1 | a->returned, b->flags << 1 | b->returned);
}

static int by_kind(const void *left, const void *right)
{
	const struct node *a = *(const struct node **)left, *b = *(const struct node **)right;

	return compare_kinds(a, b) ?: compare_pointers(a, b);
}

static int by_first_node(const void *left, const void *right)
{
	const struct repeat *a = left, *b = right;

	return compare_pointers(a->nodes[0], b->nodes[0]);
}

static void add_repeat(struct level *level, const struct node **nodes, size_t count,
		       const struct node *failure)
{
	if (!count)
		return;
	level->repeats = xgrow(level->repeats, level->count, sizeof(*level->repeats));
	level->repeats[level->count] = (struct repeat){ .nodes = nodes, .count = count };
	repeat_sum(&level->repeats[level->count++], failure);
}

/* Of two calls one always takes longer, so it must also be several times the others' mean. */
#define OUTLIER_FACTOR 8

static bool is_outlier(const struct node *node, uint64_t total_ns, size_t count)
{
	uint64_t others_ns = total_ns - node_duration(node);

	return count > 1 && node_is_call(node) && !node->interrupt &&
	       node_duration(node) > others_ns &&
	       node_duration(node) / OUTLIER_FACTOR > others_ns / (count - 1);
}

/* Those before a node that stands out, and those after it, are repeats of their own. */
static void add_equals(struct level *level, const struct node **nodes, size_t count,
		       const struct node *failure)
{
	uint64_t total_ns = 0;
	size_t first = 0;

	for (size_t i = 0; i < count; i++)
		total_ns += node_duration(nodes[i]);
	for (size_t i = 0; i < count; i++) {
		if (!node_contains(nodes[i], failure) && !is_outlier(nodes[i], total_ns, count))
			continue;
		add_repeat(level, nodes + first, i - first, failure);
		add_repeat(level, nodes + i, 1, failure);
		first = i + 1;
	}
	add_repeat(level, nodes + first, count - first, failure);
}

void level_fold(struct level *level, const struct repeat *parent, const struct node *failure)
{
	size_t count = 0, end;

	*level = (struct level){};
	for (size_t i = 0; i < parent->count; i++) {
		for_each_child(child, parent->nodes[i]) {
			if (!node_is_shown(child))
				continue;
			level->nodes = xgrow(level->nodes, count, sizeof(struct node *));
			level->nodes[count++] = child;
		}
	}
	if (!count)
		return;
	qsort(level->nodes, count, sizeof(struct node *), by_kind);
	for (size_t first = 0; first < count; first = end) {
		end = first + 1;
		while (end < count && !compare_kinds(level->nodes[first], level->nodes[end]))
			end++;
		add_equals(level, level->nodes + first, end - first, failure);
	}
	qsort(level->repeats, level->count, sizeof(*level->repeats), by_first_node);
}

void level_free(struct level *level)
{
	free(level->repeats);
	free(level->nodes);
}
