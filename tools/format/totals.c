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
static int compare_rows(const struct row *a, const struct row *b)
{
	int order = split_compare(a->split, b->split) ?: compare_probes(a->probe, b->probe);

	for (size_t i = 0; !order && i < a->nr_frames && i < b->nr_frames; i++)
		if (a->frames[i] != b->frames[i])
			order = compare_frames(a->frames[i], b->frames[i]);
	return order ?: compare_numbers(a->nr_frames, b->nr_frames) ?:
	       compare_numbers(a->truncated, b->truncated) ?:
	       compare_numbers(a->incomplete, b->incomplete);
}

static struct row *row_of(struct totals *totals, const struct probe *probe, struct stack *stack,
			  const struct split *split)
{
	struct row *row = table_find(&totals->table, probe, stack, split);

	if (row)
		return row;
	row = table_add(&totals->table, probe, stack, split);
	totals->rows = xgrow(totals->rows, totals->nr_paths, sizeof(struct row *));
	totals->rows[totals->nr_paths++] = row;
	return row;
}

/* While memory is short, only the paths that are known go on counting. */
static bool has_room(const struct totals *totals, const struct call *call)
{
	const struct split *split;

	if (!drops_are_due(totals->drops))
		return true;
	return split_find(&totals->splits, totals->by, call, &split) &&
	       (call->tree || table_find(&totals->table, call->probe, call->stack, split));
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

static void add_count(struct totals *totals, const struct count *count, const char *host,
		      const struct split *split)
{
	struct row *row = row_of(totals, count->probe, count->stack, split);
	struct cell *cell = table_cell(&totals->table, row, count->outcome, host);

	cell->count += count->count;
	cell->total_ns += count->total_ns;
	cell->self_ns += count->self_ns;
	if (count->max_ns > cell->max_ns)
		cell->max_ns = count->max_ns;
	for (size_t i = 0; i < KS_HIST_BUCKETS; i++)
		cell_add_calls(cell, i, count->hist[i]);
}

void totals_add_totals(struct totals *totals, const struct totals *more, const struct host *host)
{
	for (size_t i = 0; i < more->nr_paths; i++) {
		const struct path *path = totals_path(more, i);

		for (size_t at = 0; at < path->nr_tallies; at++)
			add_count(totals, &path->tallies[at].sum, note_host(totals, host), path->split);
	}
	totals->count += more->count;
}

void totals_add_count(struct totals *totals, const struct count *count, const struct host *host)
{
	const struct call key = { .probe = count->probe, .stack = count->stack,
				  .fields = count->fields };

	if (!count->count)
		return;
	if (!has_room(totals, &key)) {
		drops_add(totals->drops, count->probe, count->count);
		return;
	}
	add_count(totals, count, note_host(totals, host), split_of(&totals->splits, totals->by, &key));
	totals->count += count->count;
}

static void add_duration(struct cell *cell, uint64_t ns)
{
	size_t bits = ns ? 64 - __builtin_clzll(ns) : 0;

	cell->count++;
	cell->total_ns += ns;
	if (ns > cell->max_ns)
		cell->max_ns = ns;
	cell_add_calls(cell, min_u64(bits, KS_HIST_BUCKETS - 1), 1);
}

/* A sleep is shown as a function that its call has called. Returns NULL if memory is short. */
static struct row *row_of_node(struct totals *totals, const struct node *node,
			       const struct split *split)
{
	struct probe sleep = { .function = (char *)sleep_name(node) };
	struct stack *top = xcalloc(1, sizeof(*top) + sizeof(struct frame)), *stack;
	struct node shown = *node;
	struct row *row;

	if (!node_is_call(node) || !node->stack->nr_frames) {
		shown.probe = node_is_call(node) ? node->probe : &sleep;
		shown.stack = top;
		top->relative = true;
		top->frames[top->nr_frames++] = (struct frame){ .function = shown.probe->function,
								.module = shown.probe->module };
	}
	stack = node_logical_stack(&shown);
	if (drops_are_due(totals->drops))
		row = table_find(&totals->table, shown.probe, stack, split);
	else
		row = row_of(totals, shown.probe, stack, split);
	stack_free(stack);
	free(top);
	return row;
}

struct tree_walk {
	struct totals *totals;
	const char *host;
	const struct split *split;	/* the root's */
	struct map rows;		/* by step_key(), to spare most nodes a whole stack */
};

static uint64_t step_key(const struct row *parent, const struct node *node)
{
	uint64_t what = node_is_call(node) ? (uintptr_t)node->probe : node_was_preempted(node);

	return identity_add(identity_add(identity_add(0, (uintptr_t)parent), what),
			    (uintptr_t)node->stack);
}

static void add_node(struct tree_walk *walk, const struct node *node, const struct row *parent)
{
	struct totals *totals = walk->totals;
	uint64_t key = step_key(parent, node);
	struct row *row = map_get(&walk->rows, key);
	struct cell *cell;

	/* One tree can have millions of paths. The report will fail at its next record. */
	if (!totals->drops && memory_level() == MEMORY_EXHAUSTED)
		return;
	if (!row) {
		row = row_of_node(totals, node, walk->split);
		if (!row) {
			drops_add_node(totals->drops, node);
			return;
		}
		map_put(&walk->rows, key, row);
	}
	row->is_root |= !parent;
	cell = table_cell(&totals->table, row, node_value(node).outcome, walk->host);
	add_duration(cell, node_duration(node));
	cell->self_ns += node_self_ns(node);
	totals->count++;
	for_each_child(child, node)
		if (node_is_call(child) || child->kind == KS_NODE_SLEEP)
			add_node(walk, child, row);
}

static void add_tree(struct totals *totals, const struct tree *tree, const char *host,
		     const struct split *split)
{
	struct tree_walk walk = { .totals = totals, .host = host, .split = split };

	totals->has_trees = true;
	add_node(&walk, tree_root(tree), NULL);
	map_free(&walk.rows, NULL);
}

void totals_add_call(struct totals *totals, const struct call *call, const struct host *host)
{
	uint64_t ns = call->duration_ns, entry_ns = call->entry_ns + host->realtime_offset_ns;
	const struct split *split;
	struct cell *cell;
	struct row *row;

	if (!has_room(totals, call)) {
		drops_add_call(totals->drops, call);
		return;
	}
	split = split_of(&totals->splits, totals->by, call);
	if (!totals->count || entry_ns < totals->first_ns)
		totals->first_ns = entry_ns;
	if (entry_ns + ns > totals->last_ns)
		totals->last_ns = entry_ns + ns;
	if (call->tree) {
		add_tree(totals, call->tree, note_host(totals, host), split);
		return;
	}
	row = row_of(totals, call->probe, call->stack, split);
	cell = table_cell(&totals->table, row, call->value.outcome, note_host(totals, host));
	add_duration(cell, ns);
	cell->self_ns += self_times_add(&totals->self_times, call, host);
	totals->count++;
}

static void merge_by_function(struct totals *totals)
{
	struct totals merged = {};

	for (size_t i = 0; i < totals->nr_paths; i++) {
		struct path *path = table_spell(&totals->table, totals->rows[i]);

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
		row_of(&merged, &path->probe, path->stack, path->split)->is_root |= path->is_root;
	}
	table_free(&totals->table);
	free(totals->rows);
	totals->table = merged.table;
	totals->rows = merged.rows;
	totals->nr_paths = merged.nr_paths;
}

static uint64_t cell_weight(const struct cell *cell, enum weight weight)
{
	if (weight == WEIGHT_SELF)
		return cell->self_ns;
	return weight == WEIGHT_TIME ? cell->total_ns : cell->count;
}

static int heavier_cell(const void *left, const void *right, void *weight)
{
	const struct cell *a = left, *b = right;
	enum weight by = *(enum weight *)weight;

	return compare_numbers(cell_weight(b, by), cell_weight(a, by)) ?:
	       compare_numbers(a->outcome, b->outcome) ?: compare_names(a->host, b->host);
}

static int heavier_row(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;

	return compare_numbers(b->weight, a->weight) ?: compare_rows(a, b);
}

void totals_sort(struct totals *totals, enum weight weight, uint64_t limit)
{
	if (totals->kernels.count > 1)
		merge_by_function(totals);
	if (!totals->nr_paths)
		return;
	for (size_t i = 0; i < totals->nr_paths; i++) {
		struct row *row = totals->rows[i];

		qsort_r(row->cells, row->nr_cells, sizeof(*row->cells), heavier_cell, &weight);
		for (size_t at = 0; at < row->nr_cells; at++)
			row->weight += cell_weight(&row->cells[at], weight);
		totals->weight += row->weight;
	}
	qsort(totals->rows, totals->nr_paths, sizeof(struct row *), heavier_row);
	if (limit && limit < totals->nr_paths)
		totals->nr_paths = limit;
}

void totals_free(struct totals *totals)
{
	table_free(&totals->table);
	free(totals->rows);
	splits_free(&totals->splits);
	self_times_free(&totals->self_times);
	strings_free(&totals->hosts);
	strings_free(&totals->kernels);
	*totals = (struct totals){ .by_host = totals->by_host, .by = totals->by,
				   .drops = totals->drops };
}
