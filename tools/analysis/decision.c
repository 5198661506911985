// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cause.h"
#include "decision.h"
#include "lib/util.h"
#include "slice.h"
#include "survey.h"
#include "transfer.h"
#include "usage.h"

/* How many callees deep a reason is followed. */
#define MAX_NESTING 3

static struct test *deciding_test(struct decision *decision)
{
	struct conjunction *only = decision->candidates;

	return decision->nr_candidates == 1 ? &only->tests[only->count - 1] : NULL;
}

static struct decision *decide(struct analysis *analysis, const struct node *call, unsigned int depth);

/* Whether it chose between a 0 and a 1, and did not merely compute or copy a number that is one. */
static bool is_choice(const struct test *test)
{
	const struct term *condition = test->condition;

	if (test->kind != TEST_NO_JUMP || !condition)
		return test->kind == TEST_JUMP;
	return condition->relation != REL_EQUAL || term_core(condition->left)->kind <= TERM_LOAD;
}

static struct decision *decide_callee(struct analysis *analysis, const struct test *test,
				      unsigned int depth)
{
	const struct node *maker = cause_of_result(analysis, test_callee(test));
	struct decision *decision, *deeper = NULL;

	/* A 0 or a 1 that was compared with a variable is a number like any other. */
	if (!maker || depth > MAX_NESTING ||
	    (!node_failed(maker) && test->condition->right->kind != TERM_CONSTANT))
		return NULL;
	decision = decide(analysis, maker, depth);
	test = deciding_test(decision);
	/* A wrapper has nothing to add to what it wraps. */
	if (test && test->kind == TEST_CALL && test_callee(test))
		deeper = decide_callee(analysis, test, depth);
	else if (test && (node_failed(maker) || node_value(maker).form == KS_FORM_BOOL || is_choice(test)))
		return decision;
	decision_free(decision);
	return deeper;
}

/* What was found equal to a known value has that value. */
static void learn_from(struct terms *terms, const struct conjunction *conjunction)
{
	for (size_t i = 0; i < conjunction->count; i++) {
		const struct term *condition = conjunction->tests[i].condition;

		if (condition && condition->relation == REL_EQUAL &&
		    condition->right->known >= condition->number)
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

/* The -3 of a strcmp() is no ESRCH. */
static void note_errnos(struct analysis *analysis, const struct node *call, const struct term *condition)
{
	const struct term *result = condition ? term_core(condition->left) : NULL;

	if (!result || result->kind != TERM_RESULT || result->call->node)
		return;
	if ((condition->relation == REL_EQUAL && node_has_errno(call) && condition->right->fixed &&
	     (uint32_t)condition->right->bits == (uint32_t)call->raw) ||
	    (result->call->function && results_of(analysis, result->call->function) & RETURNS_ERRNO))
		term_note_errnos(result);
}

/* It takes over the terms of @paths. */
static void fill(struct decision *decision, struct paths *paths, uint64_t sources)
{
	struct survey survey = survey_of(paths->walk.analysis, decision->call, &paths->walk.untraced);

	decision->arch = code_arch(&paths->walk.analysis->code);
	slice(paths, sources, &survey, decision);
	survey_free(&survey);
	for (size_t i = 0; i < decision->nr_candidates; i++)
		for (size_t at = 0; at < decision->candidates[i].count; at++)
			note_errnos(paths->walk.analysis, decision->call,
				    decision->candidates[i].tests[at].condition);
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
	if (test && paths && paths->inner)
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
