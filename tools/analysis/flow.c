// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "escape.h"
#include "flow.h"
#include "lib/util.h"
#include "slice.h"

#define MAX_SUMMARIES 65536

/* What a walk found, in terms that hold for every call with the same evidence. */
struct summary {
	bool fits;
	bool below;
	enum storing storing;
	uint64_t sources;
	uint64_t kept;
	uint64_t tests;
	/* These count the call's callees back from 1 for the last, as a walk may see only those; or are 0. */
	size_t reason;
	size_t suspect;
	size_t first_try;
};

static const struct node *callee_at(const struct node *call, size_t ordinal)
{
	const struct node *found = NULL;
	size_t count = 0;

	for_each_child(child, call)
		count += node_is_callee(child);
	for_each_child(child, call)
		if (node_is_callee(child) && count-- == ordinal)
			found = child;
	return found;
}

static size_t ordinal_of(const struct node *callee)
{
	size_t ordinal = 0;

	for (; callee; callee = node_next_sibling(callee))
		ordinal += node_is_callee(callee);
	return ordinal;
}

static bool tests_callee(const struct conjunction *conjunction, const struct node *callee)
{
	for (size_t i = 0; i < conjunction->count; i++)
		if (test_callee(&conjunction->tests[i]) == callee)
			return true;
	return false;
}

static bool all_test_callee(const struct decision *decision, const struct node *callee)
{
	for (size_t i = 0; i < decision->nr_candidates; i++)
		if (!tests_callee(&decision->candidates[i], callee))
			return false;
	return true;
}

/* A module may be at another address the next time, and the order is of no account. */
static uint64_t hash_of_tests(const struct decision *decision, const struct paths *paths)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < decision->nr_candidates; i++) {
		const struct conjunction *candidate = &decision->candidates[i];

		hash += map_mix(0, candidate->tests[candidate->count - 1].address -
				   node_address(paths->evidence.call));
	}
	return hash;
}

static void add_tests(struct summary *summary, struct paths *paths)
{
	struct decision *decision = xcalloc(1, sizeof(*decision));
	const struct node *reason = NULL, *suspect = NULL;

	if (!paths_may_miss_fault(paths))
		slice(paths, paths_sources(paths), NULL, decision);
	summary->tests = hash_of_tests(decision, paths);
	for (size_t i = 0; i < decision->nr_candidates; i++) {
		const struct conjunction *candidate = &decision->candidates[i];
		const struct test *deciding = &candidate->tests[candidate->count - 1];

		for (const struct test *test = candidate->tests; test <= deciding; test++) {
			const struct node *callee = test_callee(test);

			if (callee && (!reason || callee > reason) && all_test_callee(decision, callee))
				reason = callee;
			if (callee && (!suspect || callee > suspect) && node_failed(callee))
				suspect = callee;
		}
	}
	summary->reason = ordinal_of(reason);
	summary->suspect = ordinal_of(suspect);
	if (paths->inner && paths->inner->sources & FROM_UNTRACEDS) {
		decision->nr_candidates = 0;
		slice(paths->inner, FROM_UNTRACEDS, NULL, decision);
		summary->tests += hash_of_tests(decision, paths);
	}
	free(decision);
}

static bool has_callees(const struct node *call)
{
	return callee_at(call, 1);
}

/* The live block that ends with the call of @step, if there is just one call instruction for it. */
static const struct block *block_of(const struct paths *paths, const struct step *step)
{
	size_t index = step - paths->evidence.steps;

	for (size_t i = 0; i < paths->graph.count; i++) {
		const struct block *block = paths->graph.blocks[i];

		if (block->done == index && block->last && block->last->operation == OP_CALL &&
		    step_nr_returns(step) == 1 && next_address(block->last) == step_return(step, 0))
			return block;
	}
	return NULL;
}

/*
 * In "err = first(); if (err) err = fallback();" a fallback that refuses at once, with the same
 * errno, is not the cause. Gives the first try that did some work and whose success would have
 * spared the last; or NULL.
 */
static const struct node *find_first_try(struct paths *paths)
{
	const struct step *steps = paths->evidence.steps, *last = steps + paths->evidence.nr_steps;
	const struct block *fallback;

	do {
		if (last-- == steps)
			return NULL;
	} while (!(last->source & paths->sources));
	fallback = has_callees(last->node) ? NULL : block_of(paths, last);
	for (const struct step *step = steps; fallback && step < last; step++) {
		const struct block *block;

		if (!step->source || step->node->probe == last->node->probe || !has_callees(step->node))
			continue;
		block = block_of(paths, step);
		if (block && !success_reaches(paths, block, fallback->last->address))
			return step->node;
	}
	return NULL;
}

static enum storing storing_of(const struct graph *graph)
{
	bool may = false, must = true;

	for (size_t i = 0; i < graph->count; i++) {
		may |= graph->blocks[i]->returns && graph->blocks[i]->may_store;
		must &= !graph->blocks[i]->returns || graph->blocks[i]->must_store;
	}
	if (!may)
		return STORES_NOT;
	return must ? STORES_SURELY : STORES_MAYBE;
}

static struct summary summarize(struct analysis *analysis, const struct node *call,
				const struct node *goal)
{
	struct paths *paths = paths_of(analysis, call, goal);
	const struct paths *deepest = paths && paths->inner ? paths->inner : paths;
	struct summary summary = {};

	if (!paths)
		return summary;
	summary = (struct summary){
		.fits = true,
		.below = paths->inner && !(paths->sources & FROM_ITSELF),
		.storing = storing_of(&paths->graph),
		.sources = deepest->sources & ~deepest->walk.untraced.entered,
		.kept = paths->walk.kept,
	};
	if (goal == call && summary.sources & ~FROM_CALLEES)
		add_tests(&summary, paths);
	if (goal == call && summary.sources & FROM_CALLEES && node_has_errno(call))
		summary.first_try = ordinal_of(find_first_try(paths));
	paths_free(paths);
	return summary;
}

/* Free @evidence afterwards. Its steps have the sources that the summary speaks of. */
static struct summary summary_of(struct analysis *analysis, struct evidence *evidence)
{
	struct summary *known, summary;
	uint64_t key;

	if (code_is_empty(&analysis->code) || !evidence_gather(analysis, evidence, NULL))
		return (struct summary){};
	key = map_mix(evidence_identity(evidence), analysis->has_warned);
	known = map_get(&analysis->summaries, key);
	if (known)
		return *known;
	summary = summarize(analysis, evidence->call, evidence->goal);
	if (analysis->summaries.count == MAX_SUMMARIES)
		map_free(&analysis->summaries, free);
	free(map_put(&analysis->summaries, key, xmemdup(&summary, sizeof(summary))));
	return summary;
}

bool flow_of(struct analysis *analysis, const struct node *call, struct flow *flow)
{
	struct evidence evidence = { .call = call, .goal = call };
	struct summary summary = summary_of(analysis, &evidence);

	*flow = (struct flow){
		.reason = callee_at(call, summary.reason),
		.suspect = callee_at(call, summary.suspect),
		.tests = summary.tests,
		.own = summary.sources & FROM_ITSELF,
		.stored = summary.sources & FROM_MEMORY,
		.handed = summary.sources & FROM_ARGUMENT,
		.unseen = summary.sources & (FROM_UNSEEN | FROM_UNTRACEDS),
		.below = summary.below,
	};
	for (size_t i = 0; i < evidence.nr_steps; i++) {
		if (evidence.steps[i].source & summary.sources) {
			flow->rival = flow->passed;
			flow->passed = evidence.steps[i].node;
		}
	}
	if (summary.first_try) {
		flow->passed = callee_at(call, summary.first_try);
		flow->rival = NULL;
	}
	evidence_free(&evidence);
	return summary.fits;
}

enum fate flow_fate(struct analysis *analysis, const struct node *call)
{
	struct evidence evidence = { .call = call->parent, .goal = call };
	struct summary summary = summary_of(analysis, &evidence);
	enum fate fate = FATE_UNKNOWN;

	for (size_t i = 0; summary.fits && i < evidence.nr_steps; i++) {
		const struct step *step = &evidence.steps[i];

		if (step->node == call && step->source && step_nr_returns(step) <= 1)
			fate = step->source & summary.kept ? FATE_KEPT : FATE_DROPPED;
	}
	evidence_free(&evidence);
	return fate;
}

enum storing flow_storing(struct analysis *analysis, const struct node *call, const struct node *failed)
{
	struct evidence evidence = { .call = call, .goal = failed };
	struct summary summary = summary_of(analysis, &evidence);

	evidence_free(&evidence);
	return summary.storing;
}

bool flow_echoes(struct analysis *analysis, const struct node *call)
{
	struct flow flow;

	if (node_handed(code_arch(&analysis->code), call, call) == NO_ARGUMENT)
		return false;
	if (flow_of(analysis, call, &flow))
		return flow.handed && !flow.passed;
	/* An argument of -1 seldom means EPERM. */
	return node_value(call).outcome != EPERM;
}
