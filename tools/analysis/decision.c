// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "cause.h"
#include "decision.h"
#include "lib/util.h"
#include "slice.h"
#include "survey.h"
#include "transfer.h"

/* How many callees deep a reason is followed, and in how many calls a second run has probes. */
#define MAX_NESTING	3
#define MAX_PROBED	12

/*
 * The call that made @callee's result, if that can be a reason; or NULL. A pointer or a count
 * that failed a test speaks for itself.
 */
static const struct node *maker_of(struct analysis *analysis, const struct node *callee)
{
	struct ks_value value;

	if (!callee)
		return NULL;
	value = node_value(callee);
	if (node_failed(callee))
		return sure_origin(analysis, callee);
	if (value.form == KS_FORM_NONE || value.form == KS_FORM_POINTER || value.bits + 1 > 2)
		return NULL;
	return callee;
}

static struct test *deciding_test(struct decision *decision)
{
	struct conjunction *only = decision->candidates;

	return decision->nr_candidates == 1 ? &only->tests[only->count - 1] : NULL;
}

static struct decision *decide(struct analysis *analysis, const struct node *call, unsigned int depth);

static struct decision *decide_callee(struct analysis *analysis, const struct test *test,
				      unsigned int depth)
{
	const struct node *maker = maker_of(analysis, test_callee(test));
	struct decision *decision, *deeper = NULL;

	if (!maker || depth > MAX_NESTING)
		return NULL;
	decision = decide(analysis, maker, depth);
	test = deciding_test(decision);
	/* A wrapper has nothing to add to what it wraps. */
	if (test && test->kind == TEST_CALL && test_callee(test))
		deeper = decide_callee(analysis, test, depth);
	/* Nor has the sum that made a count of 1. */
	else if (test && (test->kind == TEST_JUMP || node_failed(maker) || !test->condition ||
			  test->condition->right->bits != 1 || node_value(maker).form == KS_FORM_BOOL))
		return decision;
	decision_free(decision);
	return deeper;
}

/* What was found equal to a known value has that value. */
static void learn_from(struct terms *terms, const struct conjunction *conjunction)
{
	for (size_t i = 0; i < conjunction->count; i++) {
		const struct term *condition = conjunction->tests[i].condition;

		if (condition && condition->relation == REL_EQUAL && condition->right->known >= condition->number)
			term_learn(condition->left, condition->right->bits, condition->number);
	}
	terms_update(terms);
}

static void add_callees(struct analysis *analysis, struct decision *decision, unsigned int depth)
{
	for (size_t i = 0; decision->nr_candidates == 1 && i < decision->candidates->count; i++) {
		struct test *test = &decision->candidates->tests[i];

		if (!test->callee && (test->kind != TEST_CALL || !depth))
			test->callee = decide_callee(analysis, test, depth + 1);
	}
}

/* It takes over the terms of @paths. */
static void fill(struct decision *decision, struct paths *paths, uint64_t sources)
{
	struct survey survey = survey_of(paths->walk.analysis, decision->call, &paths->walk.untraced);

	slice(paths, sources, &survey, decision);
	survey_free(&survey);
	if (decision->nr_candidates == 1)
		learn_from(&paths->terms, decision->candidates);
	decision->terms = paths->terms;
	paths->terms = (struct terms){};
}

/* Why the untraced callee whose errno @test passed on returned that; or NULL. */
static struct decision *decide_inner(struct paths *inner, const struct test *test, unsigned int depth)
{
	const struct term *result = test->condition ? term_core(test->condition->left) : NULL;
	struct decision *decision;

	if (!result || result->kind != TERM_RESULT || result->call->node)
		return NULL;
	decision = xcalloc(1, sizeof(*decision));
	decision->call = inner->evidence.call;
	fill(decision, inner, untraced_source(&inner->walk.untraced, result->call->function) &
			      inner->walk.untraced.entered);
	test = deciding_test(decision);
	if (test && test->inside) {
		add_callees(inner->walk.analysis, decision, depth);
		return decision;
	}
	decision_free(decision);
	return NULL;
}

static struct decision *decide(struct analysis *analysis, const struct node *call, unsigned int depth)
{
	struct decision *decision = xcalloc(1, sizeof(*decision));
	struct paths *paths = paths_of(analysis, call, call);
	struct test *test;

	decision->call = call;
	decision->observed = node_has_sites(call);
	decision->lost = !paths || paths_may_miss_fault(paths);
	if (!decision->lost)
		fill(decision, paths, paths_sources(paths));
	test = deciding_test(decision);
	if (test && paths->inner)
		test->callee = decide_inner(paths->inner, test, depth + 1);
	paths_free(paths);
	add_callees(analysis, decision, depth);
	return decision;
}

struct decision *decision_of(struct analysis *analysis, const struct node *call)
{
	return decide(analysis, call, 0);
}

void decision_free(struct decision *decision)
{
	if (!decision)
		return;
	for (size_t i = 0; decision->nr_candidates == 1 && i < decision->candidates->count; i++)
		decision_free(decision->candidates->tests[i].callee);
	terms_free(&decision->terms);
	free(decision);
}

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
	const struct node *maker = plan->count < MAX_PROBED ? maker_of(plan->analysis, callee) : NULL;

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

static void plan_callees(struct plan *plan, struct paths *paths)
{
	struct decision *decision = xcalloc(1, sizeof(*decision));

	slice(paths, paths_sources(paths), NULL, decision);
	for (size_t i = 0; i < decision->nr_candidates; i++)
		for (size_t at = decision->candidates[i].count; at--;)
			plan_callee(plan, test_callee(&decision->candidates[i].tests[at]));
	if (!decision->nr_candidates)
		plan_last_callees(plan, &paths->evidence);
	free(decision);
}

static struct operand readable(struct operand operand)
{
	if (operand.kind == OPERAND_NUMBER || (operand.kind == OPERAND_REGISTER && operand.reg == NO_REG))
		operand.kind = OPERAND_NONE;
	return operand;
}

static void plan_instruction(const struct plan *plan, const struct node *call,
			     const struct instruction *instruction, bool compares)
{
	struct site site = { call, .address = instruction->address };

	if (compares && instruction->operation >= OP_ADD) {
		site.operands[0] = readable(instruction->left);
		site.operands[1] = readable(instruction->right);
	} else if (!is_conditional(instruction)) {
		return;
	}
	plan->add(plan->owner, &site);
}

static void plan_block(const struct plan *plan, const struct node *call, const struct block *block,
		       struct survey *survey)
{
	for (uint64_t at = block->address; block->last;) {
		const struct instruction *instruction = code_at(&plan->analysis->code, at);

		if (map_remove(&survey->reachable, at))
			plan_instruction(plan, call, instruction, map_get(&survey->comparisons, at));
		if (instruction == block->last)
			break;
		at = next_address(instruction);
	}
}

/*
 * kprobes decodes the whole function for each probe, so only the paths that fit the first run get
 * any. If the second leaves those, its walk is just less constrained there.
 */
static void plan_call(struct plan *plan, const struct node *call)
{
	struct paths *paths = paths_of(plan->analysis, call, call);
	struct paths *deepest = paths && paths->inner ? paths->inner : paths;
	struct survey survey;

	if (!paths)
		return;
	survey = survey_of(plan->analysis, call, &deepest->walk.untraced);
	for (size_t i = 0; i < deepest->graph.count; i++)
		plan_block(plan, call, deepest->graph.blocks[i], &survey);
	/* The caller's own test of an errno is no branch to a walk that saw where that was made. */
	for (size_t i = 0; paths->inner && i < paths->graph.count; i++)
		plan_block(plan, call, paths->graph.blocks[i], &survey);
	plan_callees(plan, deepest);
	survey_free(&survey);
	paths_free(paths);
}

void decision_sites(struct analysis *analysis, const struct node *call,
		    void (*add)(void *owner, const struct site *site), void *owner)
{
	struct plan plan = { analysis, add, owner, { call }, 1 };

	for (size_t i = 0; i < plan.count; i++)
		plan_call(&plan, plan.calls[i]);
}
