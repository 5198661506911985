// SPDX-License-Identifier: GPL-2.0
/*
 * Where a second run needs probes. kprobes decodes the whole function for each, so only the ends of
 * the paths that fit the first run get any. Elsewhere the second walk is just less constrained.
 */
#include <stdlib.h>

#include "cause.h"
#include "decision.h"
#include "lib/util.h"
#include "slice.h"
#include "survey.h"

#define MAX_PROBED	12
/* How many calls before the first candidate the probes begin. */
#define LEAD_IN		3
#define MAX_TERM_DEPTH	5

/* The calls in which a second run has probes, the most needed first. */
struct plan {
	struct analysis *analysis;
	void (*add)(void *owner, const struct site *site);
	void *owner;
	const struct node *calls[MAX_PROBED];
	size_t count;
};

static void plan_callee(struct plan *plan, const struct node *callee)
{
	const struct node *maker;

	if (plan->count == MAX_PROBED)
		return;
	maker = cause_of_result(plan->analysis, callee);
	for (size_t i = 0; i < plan->count; i++)
		if (plan->calls[i] == maker)
			return;
	if (maker)
		plan->calls[plan->count++] = maker;
}

/* With no candidates to go by, it may be any of the last callees that failed or said yes or no. */
static void plan_last_callees(struct plan *plan, const struct evidence *evidence)
{
	size_t limit = plan->count + 2;

	for (size_t i = evidence->nr_steps; i-- && plan->count < limit;) {
		const struct node *node = evidence->steps[i].node;

		if (evidence->steps[i].kind == STEP_CALL &&
		    (node_failed(node) || node_value(node).form == KS_FORM_BOOL))
			plan_callee(plan, node);
	}
}

static void plan_callees(struct plan *plan, const struct decision *decision, const struct paths *paths)
{
	for (size_t i = 0; i < decision->nr_candidates; i++)
		for (size_t at = decision->candidates[i].count; at--;)
			plan_callee(plan, test_callee(&decision->candidates[i].tests[at]));
	if (!decision->nr_candidates)
		plan_last_callees(plan, &paths->evidence);
}

/* A register is read whole, as the code often tests one byte of a value that a reader wants. */
static struct operand readable(struct operand operand)
{
	if (operand.kind == OPERAND_NUMBER || (operand.kind == OPERAND_REGISTER && operand.reg == NO_REG))
		operand.kind = OPERAND_NONE;
	return operand.kind == OPERAND_REGISTER ? register_operand(operand.reg, WORD) : operand;
}

static void plan_instruction(const struct plan *plan, const struct node *call,
			     const struct instruction *instruction, bool has_operands)
{
	struct site site = { .call = call, .address = instruction->address };

	if (instruction->stands_for || !(is_conditional(instruction) || (has_operands && compared_operand(instruction, 0))))
		return;
	for (size_t i = 0; has_operands && i < ARRAY_SIZE(site.operands); i++)
		if (compared_operand(instruction, i))
			site.operands[i] = readable(*compared_operand(instruction, i));
	plan->add(plan->owner, &site);
}

static bool is_unseen(const struct term *term)
{
	/* No register has held it, so it is an operand that its instruction shifts. */
	if (!term->held_at && term->kind >= TERM_SHIFT_LEFT && term->kind <= TERM_SHIFT_SIGNED)
		term = term->left;
	return !term->known && term_core(term)->kind <= TERM_LOAD;
}

/*
 * The comparison of "(a->flags ^ b->flags) & MASK" has neither of the values that were loaded. The
 * module probes no load, so this adds the address after each operation that takes such a value.
 */
static void add_operations(struct map *ends, const struct term *term, unsigned int depth)
{
	if (!term || depth > MAX_TERM_DEPTH || term->kind <= TERM_PER_CPU)
		return;
	if (term->held_at && term->right &&
	    (is_unseen(term->left) || is_unseen(term->right)))
		map_put(ends, term->held_at, ends);
	add_operations(ends, term->left, depth + 1);
	add_operations(ends, term->right, depth + 1);
}

static bool has_test(const struct decision *decision, const struct block *block)
{
	for (size_t i = 0; i < decision->nr_candidates; i++)
		if (block_has(block, decision->candidates[i].tests->address))
			return true;
	return false;
}

/* The number of steps behind the first block that needs probes. */
static size_t first_needed(const struct decision *decision, const struct graph *graph)
{
	size_t first = SIZE_MAX;

	for (size_t i = 0; i < graph->count; i++)
		if (has_test(decision, graph->blocks[i]))
			first = min_u64(first, graph->blocks[i]->done);
	return first == SIZE_MAX || first < LEAD_IN ? 0 : first - LEAD_IN;
}

/* Each instruction that it plans goes out of @survey's reachable ones. */
static void plan_paths(const struct plan *plan, const struct paths *paths, size_t first,
		       struct survey *survey)
{
	struct code *code = &plan->analysis->code;
	const struct graph *graph = &paths->graph;
	struct map ends = {};

	for (size_t i = 0; i < graph->count; i++) {
		const struct block *block = graph->blocks[i];

		add_operations(&ends, block->edges[ARM_HOLDS].condition, 0);
		add_operations(&ends, block->returns ? block->result.term : NULL, 0);
	}
	for (size_t i = 0; i < graph->count; i++) {
		const struct block *block = graph->blocks[i];

		for (uint64_t at = block->address; block->last && block->done >= first;) {
			const struct instruction *instruction = code_at(code, at);

			if (map_remove(&survey->reachable, at))
				plan_instruction(plan, paths->evidence.call, instruction,
						 map_get(&survey->comparisons, at) ||
						 map_get(&ends, next_address(instruction)));
			if (instruction == block->last)
				break;
			at = next_address(instruction);
		}
	}
	map_free(&ends, NULL);
}

static void plan_call(struct plan *plan, const struct node *call)
{
	struct paths *paths = paths_of(plan->analysis, call, call);
	struct paths *deepest = paths && paths->inner ? paths->inner : paths;
	struct decision *decision;
	struct survey survey;
	size_t first;

	if (!paths)
		return;
	decision = xcalloc(1, sizeof(*decision));
	slice(deepest, deepest->sources, NULL, decision);
	first = first_needed(decision, &deepest->graph);
	survey = survey_of(plan->analysis, call, &deepest->walk.untraced);
	plan_paths(plan, deepest, first, &survey);
	/* The caller's own test of an errno is no branch to a walk that saw where that was made. */
	if (paths->inner)
		plan_paths(plan, paths, first, &survey);
	plan_callees(plan, decision, deepest);
	survey_free(&survey);
	free(decision);
	paths_free(paths);
}

void decision_sites(struct analysis *analysis, const struct node *call,
		    void (*add)(void *owner, const struct site *site), void *owner)
{
	struct plan plan = { analysis, add, owner, { call }, 1 };

	for (size_t i = 0; i < plan.count; i++)
		plan_call(&plan, plan.calls[i]);
}
