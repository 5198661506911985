// SPDX-License-Identifier: GPL-2.0
#include "lib/util.h"
#include "parts.h"
#include "search.h"
#include "slice.h"

#define MAX_JOINS 64

struct slicer {
	struct candidates candidates;
	struct paths *paths;
	uint64_t sources;	/* that the goal can have come from */
	struct map joins;	/* the joined terms that have been taken apart */
};

static bool is_about(const struct term *condition, const struct term *term)
{
	const struct term *tested = term_core(condition->left);

	term = term_core(term);
	/* if (sk->sk_err) return -sk->sk_err; */
	return tested == term || (term->kind == TERM_SUBTRACT && tested == term_core(term->right));
}

/* Takes from "@term == @bits" what can be undone, so that "(ok ^ 1) == 1" becomes "ok == 0". */
static const struct term *solve(const struct term *term, uint64_t *bits)
{
	for (;;) {
		const struct term *core = term_core(term);

		if (core->kind == TERM_SUBTRACT && core->left->kind == TERM_CONSTANT) {
			*bits = core->left->bits - *bits;
			term = core->right;
		} else if ((core->kind == TERM_ADD || core->kind == TERM_XOR) &&
			   core->right->kind == TERM_CONSTANT) {
			*bits = core->kind == TERM_ADD ? *bits - core->right->bits : *bits ^ core->right->bits;
			term = core->left;
		} else {
			return term;
		}
	}
}

/* The instruction that made @term, in @block or a dominator; or 0. */
static uint64_t address_of(const struct slicer *slicer, const struct block *block,
			   const struct term *term)
{
	struct code *code = &slicer->paths->walk.analysis->code;

	if (term->kind == TERM_ARGUMENT)
		return slicer->paths->walk.blocks[0]->address;
	if (term->address > 1)
		return term->address;
	while (!term->held_at && term->kind == TERM_LOW)
		term = term->left;
	for (; block; block = block->dominator) {
		for (uint64_t at = block->address; block->last && at < block->last->address;) {
			uint64_t next = next_address(code_at(code, at));

			if (next == term->held_at)
				return at;
			at = next;
		}
	}
	return 0;
}

/* The first branch on the way to @end that looks at @term; but "IS_ERR(p)" rather than "if (p)". */
static struct branch first_look(struct branch end, const struct term *term)
{
	const struct edge *edge = branch_edge(end)->open ? branch_edge(end) : NULL;
	struct branch first = {};
	bool excludes_success = false;

	for (const struct block *block = end.block; block;
	     edge = branch_into(block), block = block->dominator) {
		const struct term *condition = edge ? edge->condition : NULL;
		bool excludes;

		if (!condition || !is_about(condition, term))
			continue;
		excludes = condition->number < WORD ||
			   !term_calculate(condition, 1, condition->right->bits);
		if (excludes >= excludes_success)
			first = (struct branch){ block, edge - block->edges };
		excludes_success |= excludes;
	}
	return first;
}

/* The function was given the value @term, so its first look at that is the test. */
static void slice_given(struct slicer *slicer, struct branch end, const struct term *term)
{
	struct branch first = first_look(end, term);
	const struct state *state = &end.block->state;
	uint64_t bits = state->goal, address;
	const struct term *core, *condition;
	enum test_kind kind;

	if (first.block && branch_edge(first)->condition->left->known) {
		candidates_add_branch(&slicer->candidates, first, &(struct map){});
		return;
	}
	/* Its value is known all the same, since it was returned. */
	term = solve(term, &bits);
	core = term_core(term);
	address = address_of(slicer, end.block, core->kind <= TERM_LOAD ? core : term);
	condition = term_compare(state->terms, REL_EQUAL, term, term_constant(state->terms, bits),
				 min_u64(state->goal_size, term->size), address);
	kind = core->kind == TERM_RESULT ? TEST_CALL : TEST_LOAD;
	if (core->kind > TERM_LOAD)
		kind = TEST_NO_JUMP;

	if (first.block && is_conditional_jump(first.block->last))
		candidates_add_plain(&slicer->candidates, TEST_JUMP, first.block,
				     first.block->last->address, condition);
	else if (address && core->kind != TERM_UNKNOWN)
		candidates_add_plain(&slicer->candidates, kind, end.block, address, condition);
	else
		slicer->candidates.incomplete = true;
}

static void slice_value(struct slicer *slicer, struct branch end, struct value value);

/* Paths met with different values, so each that can have brought the goal has its own reason. */
static bool slice_join(struct slicer *slicer, const struct term *joined)
{
	const struct graph *graph = &slicer->paths->graph;
	uint64_t identity = joined_identity(joined);
	bool found = false;

	if (!identity)
		return false;
	if (map_put(&slicer->joins, (uintptr_t)joined, slicer))
		return true;
	slicer->candidates.incomplete |= slicer->joins.count > MAX_JOINS;
	for (size_t i = 0; i < graph->count * NR_ARMS && !slicer->candidates.incomplete; i++) {
		struct branch branch = { graph->blocks[i / NR_ARMS], i % NR_ARMS };
		struct state state;
		struct value value;

		if (!edge_is_live(branch_edge(branch)) ||
		    branch_edge(branch)->to->state.identity != identity)
			continue;
		block_state_after(&slicer->paths->walk, branch.block, branch.arm, &state);
		value = state_joined_value(&state, joined);
		value.sources = state_value(&state, value.term, value.sources).sources;
		if (value.sources & slicer->sources)
			slice_value(slicer, branch, value);
		found = true;
	}
	return found || slicer->candidates.incomplete;
}

static void slice_value(struct slicer *slicer, struct branch end, struct value value)
{
	const struct state *state = &end.block->state;
	const struct term *core = term_core(value.term);

	if ((value.term->fixed && state_has_goal(state, value)) ||
	    (value.loaded_at && core->kind == TERM_UNKNOWN)) {
		search_back(&slicer->candidates, end, value.loaded_at);
		return;
	}
	/* What made it fail at all came before the choice of an errno. */
	if (is_choice_of_errnos(value.term) && search_for_success(&slicer->candidates, end))
		return;
	if (!slice_join(slicer, core) &&
	    !candidates_add_parts(&slicer->candidates, TEST_NO_JUMP, end.block,
				  term_low(state->terms, value.term, state->goal_size), state->goal,
				  state->goal_size))
		slice_given(slicer, end, value.term);
}

/* As "if (copy_from_user(...))" does, but not "if (!access_ok(...))". */
static bool all_test_results(const struct decision *decision)
{
	for (size_t i = 0; i < decision->nr_candidates; i++) {
		const struct conjunction *candidate = &decision->candidates[i];
		const struct term *condition = candidate->tests[candidate->count - 1].condition;

		if (!condition || term_core(condition->left)->kind != TERM_RESULT)
			return false;
	}
	return true;
}

void slice(struct paths *paths, uint64_t sources, const struct survey *survey, struct decision *decision)
{
	struct slicer slicer = {
		.candidates = { .paths = paths, .decision = decision, .survey = survey },
		.paths = paths,
		.sources = sources,
	};

	for (size_t i = 0; i < paths->graph.count && !slicer.candidates.incomplete; i++) {
		const struct block *block = paths->graph.blocks[i];

		if (block->returns && block->result.sources & sources)
			slice_value(&slicer, (struct branch){ block, ARM_FAILS }, block->result);
	}
	if (slicer.candidates.incomplete ||
	    (paths_may_hide_fault(paths) && !paths->evidence.sites.count && !all_test_results(decision)))
		decision->nr_candidates = 0;
	map_free(&slicer.candidates.holders, NULL);
	map_free(&slicer.joins, NULL);
}

const struct node *test_callee(const struct test *test)
{
	const struct term *condition = test->condition;

	for (size_t i = 0; condition && i < 2; i++) {
		const struct term *side = term_core(i ? condition->right : condition->left);

		if (side->kind == TERM_RESULT && side->call->node)
			return side->call->node;
	}
	return NULL;
}
