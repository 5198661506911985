// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "stream/identity.h"
#include "stream/tree.h"
#include "totals.h"

static int compare_names(const char *a, const char *b)
{
	return strcmp(a ?: "", b ?: "");
}

static int compare_frames(const struct frame *a, const struct frame *b)
{
	if (!a->function && !b->function)
		return compare_numbers(a->address, b->address);
	return compare_names(a->function, b->function) ?: compare_names(a->module, b->module) ?:
	       compare_numbers(a->offset, b->offset) ?: compare_numbers(a->size, b->size) ?:
	       compare_numbers(a->line, b->line);
}

static int compare_probes(const struct probe *a, const struct probe *b)
{
	return strcmp(a->function, b->function) ?: compare_names(a->module, b->module) ?:
	       compare_numbers(namesake_key(a), namesake_key(b));
}

/* Puts paths of equal weight in an order that is the same on every run. */
static int compare_paths(const struct path *a, const struct path *b)
{
	int order = split_compare(a->split, b->split) ?: compare_probes(&a->probe, &b->probe);

	for (size_t i = 0; !order && i < a->stack->nr_frames && i < b->stack->nr_frames; i++)
		order = compare_frames(&a->stack->frames[i], &b->stack->frames[i]);
	return order ?: compare_numbers(a->stack->nr_frames, b->stack->nr_frames) ?:
	       compare_numbers(a->stack->truncated, b->stack->truncated) ?:
	       compare_numbers(a->stack->incomplete, b->stack->incomplete);
}

static struct path *path_of(struct totals *totals, const struct probe *probe, struct stack *stack,
			    const struct split *split)
{
	uint64_t identity = path_identity(probe, stack) + (split ? split->identity : 0);
	struct path *path = map_get(&totals->by_identity, identity);

	if (path)
		return path;
	path = xcalloc(1, sizeof(*path));
	path->probe.function = xstrdup(probe->function);
	path->probe.module = probe->module ? xstrdup(probe->module) : NULL;
	path->probe.ambiguous = probe->ambiguous;
	path->probe.address = probe->address;
	path->stack = stack_copy(stack);
	path->split = split;
	map_put(&totals->by_identity, identity, path);
	totals->paths = xgrow(totals->paths, totals->nr_paths, sizeof(struct path *));
	totals->paths[totals->nr_paths++] = path;
	return path;
}

/* Sources come one after another, so the newest entry is the likeliest. */
static const char *intern(struct strings *list, const char *string)
{
	for (size_t i = list->count; i--;)
		if (!strcmp(list->items[i], string))
			return list->items[i];
	strings_add(list, string);
	return list->items[list->count - 1];
}

/* Returns the host that tallies are to have. */
static const char *note_host(struct totals *totals, const struct host *host)
{
	const char *name = intern(&totals->hosts, host->name);

	intern(&totals->kernels, host->release);
	return totals->by_host ? name : NULL;
}

static struct count *sum_of(struct path *path, int32_t outcome, const char *host)
{
	struct tally *tally;

	for (size_t i = path->nr_tallies; i--;)
		if (path->tallies[i].sum.outcome == outcome && path->tallies[i].host == host)
			return &path->tallies[i].sum;
	path->tallies = xgrow(path->tallies, path->nr_tallies, sizeof(*tally));
	tally = &path->tallies[path->nr_tallies++];
	*tally = (struct tally){
		{ .probe = &path->probe, .stack = path->stack, .outcome = outcome }, host
	};
	return &tally->sum;
}

static void add_count(struct totals *totals, const struct count *count, const char *host,
		      const struct split *split)
{
	struct path *path = path_of(totals, count->probe, count->stack, split);
	struct count *sum = sum_of(path, count->outcome, host);

	sum->count += count->count;
	sum->total_ns += count->total_ns;
	sum->self_ns += count->self_ns;
	if (count->max_ns > sum->max_ns)
		sum->max_ns = count->max_ns;
	for (size_t i = 0; i < KS_HIST_BUCKETS; i++)
		sum->hist[i] += count->hist[i];
	path->count += count->count;
}

void totals_add_totals(struct totals *totals, const struct totals *more, const struct host *host)
{
	for (size_t i = 0; i < more->nr_paths; i++) {
		const struct path *path = more->paths[i];

		for (size_t at = 0; at < path->nr_tallies; at++)
			add_count(totals, &path->tallies[at].sum, note_host(totals, host), path->split);
	}
	totals->count += more->count;
}

void totals_add_count(struct totals *totals, const struct count *count, const struct host *host)
{
	const struct call key = { .probe = count->probe, .fields = count->fields };

	if (!count->count)
		return;
	add_count(totals, count, note_host(totals, host), split_of(&totals->splits, totals->by, &key));
	totals->count += count->count;
}

static void add_duration(struct path *path, struct count *sum, uint64_t ns)
{
	size_t bits = ns ? 64 - __builtin_clzll(ns) : 0;

	sum->count++;
	sum->total_ns += ns;
	if (ns > sum->max_ns)
		sum->max_ns = ns;
	sum->hist[bits < KS_HIST_BUCKETS ? bits : KS_HIST_BUCKETS - 1]++;
	path->count++;
}

/* A sleep is shown as a function that its call has called. */
static struct path *path_of_node(struct totals *totals, const struct node *node,
				 const struct split *split)
{
	struct probe sleep = { .function = (char *)sleep_name(node) };
	struct stack *top = xcalloc(1, sizeof(*top) + sizeof(struct frame)), *stack;
	struct node shown = *node;
	struct path *path;

	if (!node_is_call(node) || !node->stack->nr_frames) {
		shown.probe = node_is_call(node) ? node->probe : &sleep;
		shown.stack = top;
		top->relative = true;
		top->frames[top->nr_frames++] = (struct frame){ .function = shown.probe->function,
								.module = shown.probe->module };
	}
	stack = node_logical_stack(&shown);
	path = path_of(totals, shown.probe, stack, split);
	stack_free(stack);
	free(top);
	return path;
}

struct tree_walk {
	struct totals *totals;
	const char *host;
	const struct split *split;	/* the root's */
	struct map paths;		/* by step_key(), to spare most nodes a whole stack */
};

static uint64_t step_key(const struct path *parent, const struct node *node)
{
	uint64_t what = node_is_call(node) ? (uintptr_t)node->probe : node_was_preempted(node);

	return identity_add(identity_add(identity_add(0, (uintptr_t)parent), what),
			    (uintptr_t)node->stack);
}

static void add_node(struct tree_walk *walk, const struct node *node, const struct path *parent)
{
	uint64_t key = step_key(parent, node);
	struct path *path = map_get(&walk->paths, key);
	struct count *sum;

	if (!path) {
		path = path_of_node(walk->totals, node, walk->split);
		map_put(&walk->paths, key, path);
	}
	path->is_root |= !parent;
	sum = sum_of(path, node_value(node).outcome, walk->host);
	add_duration(path, sum, node_duration(node));
	sum->self_ns += node_self_ns(node);
	walk->totals->count++;
	for_each_child(child, node)
		if (node_is_call(child) || child->kind == KS_NODE_SLEEP)
			add_node(walk, child, path);
}

static void add_tree(struct totals *totals, const struct tree *tree, const char *host,
		     const struct split *split)
{
	struct tree_walk walk = { .totals = totals, .host = host, .split = split };

	totals->has_trees = true;
	add_node(&walk, tree_root(tree), NULL);
	map_free(&walk.paths, NULL);
}

void totals_add_call(struct totals *totals, const struct call *call, const struct host *host)
{
	uint64_t ns = call->duration_ns, entry_ns = call->entry_ns + host->realtime_offset_ns;
	const struct split *split = split_of(&totals->splits, totals->by, call);
	struct path *path;
	struct count *sum;

	if (!totals->count || entry_ns < totals->first_ns)
		totals->first_ns = entry_ns;
	if (entry_ns + ns > totals->last_ns)
		totals->last_ns = entry_ns + ns;
	if (call->tree) {
		add_tree(totals, call->tree, note_host(totals, host), split);
		return;
	}
	path = path_of(totals, call->probe, call->stack, split);
	sum = sum_of(path, call->value.outcome, note_host(totals, host));
	add_duration(path, sum, ns);
	sum->self_ns += self_times_add(&totals->self_times, call, host);
	totals->count++;
}

static void free_path(void *node)
{
	struct path *path = node;

	free(path->probe.function);
	free(path->probe.module);
	stack_free(path->stack);
	free(path->tallies);
	free(path);
}

static void merge_by_function(struct totals *totals)
{
	struct totals merged = {};

	for (size_t i = 0; i < totals->nr_paths; i++) {
		struct path *path = totals->paths[i];

		path->probe.ambiguous = false;
		for (size_t at = 0; at < path->stack->nr_frames; at++) {
			struct frame *frame = &path->stack->frames[at];

			*frame = (struct frame){ .address = frame->address,
						 .function = frame->function,
						 .module = frame->module, .user = frame->user,
						 .anywhere = true };
		}
		for (size_t at = 0; at < path->nr_tallies; at++)
			add_count(&merged, &path->tallies[at].sum, path->tallies[at].host, path->split);
		path_of(&merged, &path->probe, path->stack, path->split)->is_root |= path->is_root;
	}
	map_free(&totals->by_identity, free_path);
	free(totals->paths);
	totals->by_identity = merged.by_identity;
	totals->paths = merged.paths;
	totals->nr_paths = merged.nr_paths;
}

static int heavier_tally(const void *left, const void *right, void *weight)
{
	const struct tally *a = left, *b = right;
	enum weight by = *(enum weight *)weight;

	return compare_numbers(weight_of(&b->sum, by), weight_of(&a->sum, by)) ?:
	       compare_numbers(a->sum.outcome, b->sum.outcome) ?: compare_names(a->host, b->host);
}

static int heavier_path(const void *left, const void *right)
{
	const struct path *a = *(struct path *const *)left, *b = *(struct path *const *)right;

	return compare_numbers(b->weight, a->weight) ?: compare_paths(a, b);
}

void totals_sort(struct totals *totals, enum weight weight, uint64_t limit)
{
	if (totals->kernels.count > 1)
		merge_by_function(totals);
	if (!totals->nr_paths)
		return;
	for (size_t i = 0; i < totals->nr_paths; i++) {
		struct path *path = totals->paths[i];

		qsort_r(path->tallies, path->nr_tallies, sizeof(*path->tallies), heavier_tally,
			&weight);
		for (size_t at = 0; at < path->nr_tallies; at++)
			path->weight += weight_of(&path->tallies[at].sum, weight);
		totals->weight += path->weight;
	}
	qsort(totals->paths, totals->nr_paths, sizeof(struct path *), heavier_path);
	if (limit && limit < totals->nr_paths)
		totals->nr_paths = limit;
}

void totals_free(struct totals *totals)
{
	map_free(&totals->by_identity, free_path);
	free(totals->paths);
	splits_free(&totals->splits);
	self_times_free(&totals->self_times);
	strings_free(&totals->hosts);
	strings_free(&totals->kernels);
	*totals = (struct totals){ .by_host = totals->by_host, .by = totals->by };
}
