// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "stream/identity.h"
#include "table.h"

/* A row with no more cells than this is searched. */
#define FEW_CELLS 8

static const struct probe *share_probe(struct table *table, const struct probe *probe)
{
	const struct probe names = {
		.function = (char *)names_intern(&table->names, probe->function),
		.module = (char *)names_intern(&table->names, probe->module),
		.ambiguous = probe->ambiguous,
		.address = probe->address,
	};
	uint64_t key = map_mix(names.ambiguous, (uintptr_t)names.function);
	struct probe *shared;

	key = map_mix(map_mix(key, (uintptr_t)names.module), names.address);
	shared = map_get(&table->probes, key);
	if (!shared) {
		shared = xmemdup(&names, sizeof(names));
		map_put(&table->probes, key, shared);
	}
	return shared;
}

static uint64_t frame_key(const struct frame *frame)
{
	const uint64_t words[] = {
		(uintptr_t)frame->function, (uintptr_t)frame->module, (uintptr_t)frame->build_id,
		(uintptr_t)frame->file, frame->line, frame->address, frame->offset, frame->size,
		frame->exact | frame->user << 1 | frame->anywhere << 2,
	};
	uint64_t key = 0;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		key = map_mix(key, words[i]);
	return key;
}

static const struct frame *share_frame(struct table *table, struct frame frame)
{
	struct frame *shared;
	uint64_t key;

	frame.function = names_intern(&table->names, frame.function);
	frame.module = names_intern(&table->names, frame.module);
	frame.build_id = names_intern(&table->names, frame.build_id);
	key = frame_key(&frame);
	shared = map_get(&table->frames, key);
	if (!shared) {
		shared = xmemdup(&frame, sizeof(frame));
		map_put(&table->frames, key, shared);
	}
	return shared;
}

static uint64_t row_key(const struct probe *probe, struct stack *stack, const struct split *split)
{
	return path_identity(probe, stack) + (split ? split->identity : 0);
}

struct row *table_find(const struct table *table, const struct probe *probe, struct stack *stack,
		       const struct split *split)
{
	return map_get(&table->rows, row_key(probe, stack, split));
}

struct row *table_add(struct table *table, const struct probe *probe, struct stack *stack,
		      const struct split *split)
{
	struct row *row = xcalloc(1, sizeof(*row) + stack->nr_frames * sizeof(struct frame *));

	row->probe = share_probe(table, probe);
	row->split = split;
	row->nr_frames = stack->nr_frames;
	row->truncated = stack->truncated;
	row->incomplete = stack->incomplete;
	for (size_t i = 0; i < stack->nr_frames; i++)
		row->frames[i] = share_frame(table, stack->frames[i]);
	map_put(&table->rows, row_key(probe, stack, split), row);
	if (!table->spelled)
		table->spelled = xcalloc(1, sizeof(*table->spelled));
	return row;
}

struct cell *table_cell(struct table *table, struct row *row, int32_t outcome, const char *host)
{
	uintptr_t place;
	uint64_t key;

	for (size_t i = 0; i < row->nr_cells && i < FEW_CELLS; i++)
		if (row->cells[i].outcome == outcome && row->cells[i].host == host)
			return &row->cells[i];
	if (row->nr_cells >= FEW_CELLS) {
		key = map_mix(map_mix(map_mix(0, (uintptr_t)row), outcome), (uintptr_t)host);
		place = (uintptr_t)map_get(&table->cells, key);
		if (place)
			return &row->cells[place];
		map_put(&table->cells, key, (void *)(uintptr_t)row->nr_cells);
	}
	row->cells = xgrow(row->cells, row->nr_cells, sizeof(*row->cells));
	row->cells[row->nr_cells] = (struct cell){ .outcome = outcome, .host = host };
	return &row->cells[row->nr_cells++];
}

static void widen_histogram(struct cell *cell, size_t bucket)
{
	size_t first = bucket, end = bucket + 1, old_end = cell->first_bucket + cell->nr_buckets;
	uint64_t *buckets;

	if (cell->nr_buckets) {
		first = min_u64(first, cell->first_bucket);
		end = end > old_end ? end : old_end;
	}
	buckets = xcalloc(end - first, sizeof(*buckets));
	for (size_t i = cell->first_bucket; i < old_end; i++)
		buckets[i - first] = cell->buckets[i - cell->first_bucket];
	free(cell->buckets);
	cell->buckets = buckets;
	cell->first_bucket = first;
	cell->nr_buckets = end - first;
}

void cell_add_calls(struct cell *cell, size_t bucket, uint64_t count)
{
	if (!count)
		return;
	if (bucket < cell->first_bucket || bucket - cell->first_bucket >= cell->nr_buckets)
		widen_histogram(cell, bucket);
	cell->buckets[bucket - cell->first_bucket] += count;
}

static struct stack *spell_stack(const struct row *row)
{
	struct stack *stack = xcalloc(1, sizeof(*stack) + row->nr_frames * sizeof(struct frame));

	stack->truncated = row->truncated;
	stack->incomplete = row->incomplete;
	stack->nr_frames = row->nr_frames;
	for (size_t i = 0; i < row->nr_frames; i++)
		stack->frames[i] = *row->frames[i];
	return stack;
}

static void spell_cell(struct tally *tally, const struct cell *cell, const struct path *path)
{
	tally->host = cell->host;
	tally->sum = (struct count){
		.probe = &path->probe, .stack = path->stack, .outcome = cell->outcome,
		.count = cell->count, .total_ns = cell->total_ns, .self_ns = cell->self_ns,
		.max_ns = cell->max_ns,
	};
	for (size_t i = 0; i < cell->nr_buckets; i++)
		tally->sum.hist[cell->first_bucket + i] = cell->buckets[i];
}

static void clear_path(struct path *path)
{
	stack_free(path->stack);
	free(path->tallies);
}

struct path *table_spell(const struct table *table, const struct row *row)
{
	struct tally *tallies = xcalloc(row->nr_cells, sizeof(*tallies));
	struct path *path = table->spelled;

	clear_path(path);
	*path = (struct path){
		.probe = *row->probe, .stack = spell_stack(row), .split = row->split,
		.tallies = tallies, .nr_tallies = row->nr_cells, .weight = row->weight,
		.is_root = row->is_root,
	};
	for (size_t i = 0; i < row->nr_cells; i++) {
		spell_cell(&tallies[i], &row->cells[i], path);
		path->count += row->cells[i].count;
	}
	return path;
}

static void free_row(void *value)
{
	struct row *row = value;

	for (size_t i = 0; i < row->nr_cells; i++)
		free(row->cells[i].buckets);
	free(row->cells);
	free(row);
}

void table_free(struct table *table)
{
	if (table->spelled)
		clear_path(table->spelled);
	free(table->spelled);
	map_free(&table->rows, free_row);
	map_free(&table->cells, NULL);
	map_free(&table->frames, free);
	map_free(&table->probes, free);
	names_free(&table->names);
	*table = (struct table){};
}
