// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "graph.h"
#include "lib/util.h"

/* Each round can teach what the next one needs. Few ever do. */
#define MAX_ROUNDS 4

struct visit_frame {
	struct block *block;
	enum arm arm;
};

/* Lists the live blocks that can be reached from the first, in post-order. */
static void find_order(const struct walk *walk, struct graph *graph)
{
	struct visit_frame *stack = xcalloc(walk->nr_blocks, sizeof(*stack));
	size_t depth = 0;

	graph->count = 0;
	for (size_t i = 0; i < walk->nr_blocks; i++)
		walk->blocks[i]->order = SIZE_MAX;
	if (walk->blocks[0]->live)
		stack[depth++].block = walk->blocks[0];
	walk->blocks[0]->order = 0;
	while (depth) {
		struct visit_frame *top = &stack[depth - 1];
		const struct edge *edge = &top->block->edges[top->arm];

		if (top->arm++ == NR_ARMS) {
			top->block->order = graph->count;
			graph->blocks[graph->count++] = top->block;
			depth--;
		} else if (edge_is_live(edge) && edge->to->order == SIZE_MAX) {
			edge->to->order = 0;
			stack[depth++] = (struct visit_frame){ .block = edge->to };
		}
	}
	free(stack);
}

/* Leaves live those that lie between the first block and a return. */
static void find_live(const struct walk *walk, struct graph *graph)
{
	find_order(walk, graph);
	for (size_t i = 0; i < walk->nr_blocks; i++)
		walk->blocks[i]->live = false;
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = 0; i < graph->count; i++) {
			struct block *block = graph->blocks[i];

			if (block->live || !(block->returns || edge_is_live(&block->edges[ARM_FAILS]) ||
					     edge_is_live(&block->edges[ARM_HOLDS])))
				continue;
			block->live = true;
			changed = true;
		}
	}
	find_order(walk, graph);
}

static uint64_t saved_value(const struct step *step, unsigned int index)
{
	if (step->kind == STEP_SITE)
		return step_site(step)->operands[index];
	return ((const uint64_t *)step->node->bytes)[index];
}

/* All paths pass each step. So if they all have one term there, that had the step's value. */
static void learn(const struct walk *walk, const struct graph *graph)
{
	const struct evidence *evidence = walk->evidence;
	const struct term *(*agreed)[MAX_ARGUMENT_REGS] =
		xcalloc(evidence->nr_steps + 1, sizeof(*agreed));
	bool *met = xcalloc(evidence->nr_steps + 1, sizeof(*met));

	for (size_t i = 0; i < graph->count; i++) {
		const struct block *block = graph->blocks[i];
		size_t index = block->step ? block->step - evidence->steps : 0;

		for (unsigned int at = 0; block->step && at < MAX_ARGUMENT_REGS; at++)
			if (!met[index] || agreed[index][at] != block->saved[at])
				agreed[index][at] = met[index] ? NULL : block->saved[at];
		met[index] |= !!block->step;
	}
	for (size_t index = 0; index < evidence->nr_steps; index++)
		for (unsigned int at = 0; at < MAX_ARGUMENT_REGS; at++)
			if (agreed[index][at])
				term_learn(agreed[index][at], saved_value(&evidence->steps[index], at),
					   WORD);
	free(agreed);
	free(met);
}

static bool contradicts(const struct term *term, uint64_t bits, unsigned int size)
{
	return term && low_bytes(term->bits ^ bits, min_u64(term->known, size));
}

/* Returns true if it found anything that cannot have happened. */
static bool prune(const struct walk *walk, struct block *block)
{
	const struct node *call = walk->evidence->call;
	bool found = false;

	for (unsigned int at = 0; block->step && at < MAX_ARGUMENT_REGS; at++)
		if (block->saved[at])
			found |= contradicts(block->saved[at], saved_value(block->step, at),
					     block->saved[at]->size);
	found |= block->returns && contradicts(block->result.term, call->raw, node_result_size(call));
	block->live &= !found;

	for (struct edge *edge = block->edges; edge < block->edges + NR_ARMS; edge++) {
		if (edge_is_live(edge) && contradicts(edge->condition, true, 1)) {
			edge->to = NULL;
			found = true;
		}
	}
	return found;
}

static struct block *common_dominator(struct block *a, struct block *b)
{
	while (a != b) {
		if (a->order < b->order)
			a = a->dominator;
		else
			b = b->dominator;
	}
	return a;
}

/* By the method of Cooper, Harvey and Kennedy. The first block has none. */
static void find_dominators(const struct graph *graph)
{
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = graph->count; i--;) {
			struct block *block = graph->blocks[i];

			for (struct edge *edge = block->edges; edge < block->edges + NR_ARMS; edge++) {
				struct block *old;

				if (!edge_is_live(edge) || edge->to->order == graph->count - 1)
					continue;
				old = edge->to->dominator;
				edge->to->dominator = old ? common_dominator(old, block) : block;
				changed |= edge->to->dominator != old;
			}
		}
	}
}

struct graph graph_of(struct walk *walk, struct terms *terms)
{
	struct graph graph = { xcalloc(walk->nr_blocks, sizeof(struct block *)), 0 };
	bool follows_own = walk->evidence->goal == walk->evidence->call;
	bool pruned = true;

	for (size_t i = 0; i < walk->nr_blocks; i++) {
		struct block *block = walk->blocks[i];

		block->returns &= !follows_own || block->result.sources;
		block->live = true;
	}
	find_live(walk, &graph);
	for (size_t round = 0; pruned && round < MAX_ROUNDS; round++) {
		learn(walk, &graph);
		terms_update(terms);
		pruned = false;
		for (size_t i = 0; i < graph.count; i++)
			pruned |= prune(walk, graph.blocks[i]);
		if (pruned)
			find_live(walk, &graph);
	}
	find_dominators(&graph);
	for (size_t i = 0; i < graph.count * NR_ARMS; i++)
		if (edge_is_live(&graph.blocks[i / NR_ARMS]->edges[i % NR_ARMS]))
			graph.blocks[i / NR_ARMS]->edges[i % NR_ARMS].to->nr_entries++;
	return graph;
}

void graph_free(struct graph *graph)
{
	free(graph->blocks);
}

const struct edge *branch_into(const struct block *block)
{
	const struct block *from = block->dominator;

	for (enum arm arm = 0; from && is_conditional(from->last) && arm < NR_ARMS; arm++) {
		const struct edge *edge = &from->edges[arm];

		if (edge->to == block && edge->open &&
		    (block->nr_entries == 1 || !edge_is_live(&from->edges[!arm])))
			return edge;
	}
	return NULL;
}
