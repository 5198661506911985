// SPDX-License-Identifier: GPL-2.0
/*
 * The last branch before a return is seldom the one that matters: unlocking, clean-up and logging
 * come after it. So each path is searched from its end for a branch whose other arm could have
 * led to success.
 */
#include <stdlib.h>

#include "candidates.h"
#include "lib/util.h"
#include "slice.h"

/* Each takes a walk, and a loop that frees a long list can have any number. */
#define MAX_ESCAPES	300
#define MAX_JOINS	64

struct slicer {
	struct candidates candidates;
	struct paths *paths;
	struct map holders;	/* from holders_on_all_paths(), once it is needed */
	struct map joins;	/* the joined terms that have been taken apart */
	uint64_t sources;	/* that the goal can have come from */
	size_t escapes;
};

/* One search back from the load of a constant. */
struct search {
	struct slicer *slicer;
	uint64_t loaded_at;
	bool takes_any_change;		/* another errno counts as success */
	bool takes_late_tests;		/* none is after the fact */

	struct map pinned;		/* the tests that came after the fact */
	struct branch first_pinned;
	bool passed_pin;		/* a test that was found has nothing to do with those */
	bool saw_other_error;
	bool reached_entry;
	struct branch found[2 * MAX_CANDIDATES];
	size_t nr_found;
};

/*
 * Was the errno settled before a branch that only let it through? "err = -EINVAL; if (bad) goto
 * out;" has it in place on every path to the test. A test that comes after "out:" does not.
 */
static bool is_after_the_fact(struct search *search, const struct block *block)
{
	struct slicer *slicer = search->slicer;
	uint32_t holders, always;
	struct state state;

	/* Any register may hold a 0 for other reasons. */
	if (search->takes_late_tests || !block->state.goal)
		return false;
	block_state_at(&slicer->paths->walk, block, block->last->address, &state);
	holders = goal_holders(&state, search->loaded_at);
	if (!holders)
		return false;
	if (!slicer->holders.count)
		slicer->holders = holders_on_all_paths(slicer->paths);
	always = (uintptr_t)map_get(&slicer->holders, block->last->address);
	return always && !(always & holders);
}

/* Whether @branch made a choice, and did not just count the rounds of a loop or repeat a flag. */
static bool is_choice(struct branch branch)
{
	const struct edge *edge = branch_edge(branch);

	if (!edge->bounds)
		return edge->open;
	for (const struct block *block = branch.block->dominator; block; block = block->dominator)
		if (block->last == branch.block->last)
			return false;
	return true;
}

/* Returns true if the search ends at @branch, on this path. */
static bool examine(struct search *search, struct branch branch)
{
	struct slicer *slicer = search->slicer;
	struct escape escape = { OUTLOOK_UNKNOWN, false };

	if (!is_choice(branch))
		return false;
	if (slicer->escapes++ < MAX_ESCAPES)
		escape = escape_of(slicer->paths, branch, &search->pinned);
	if (escape.outlook == OUTLOOK_UNKNOWN || search->nr_found == ARRAY_SIZE(search->found)) {
		slicer->candidates.incomplete = true;
		return true;
	}
	search->saw_other_error |= escape.outlook == OUTLOOK_OTHER_ERROR;
	if (escape.outlook < (search->takes_any_change ? OUTLOOK_OTHER_ERROR : OUTLOOK_SUCCESS))
		return false;

	if (is_after_the_fact(search, branch.block)) {
		if (!search->pinned.count)
			search->first_pinned = branch;
		map_put(&search->pinned, branch.block->last->address, (void *)(uintptr_t)(branch.arm + 1));
		return false;
	}
	search->passed_pin |= search->pinned.count && !escape.meets_pin;
	search->found[search->nr_found++] = branch;
	return true;
}

/* Later blocks come first, so that a test is judged with all the pins that follow it. */
static void run_search(struct search *search, struct branch start)
{
	const struct graph *graph = &search->slicer->paths->graph;
	bool (*examined)[NR_ARMS] = xcalloc(graph->count, sizeof(*examined));
	bool *reached = xcalloc(graph->count, sizeof(*reached));

	examined[start.block->order][start.arm] = true;
	reached[start.block->order] = start.block->returns || !examine(search, start);
	for (bool changed = true; changed && !search->slicer->candidates.incomplete;) {
		changed = false;
		for (size_t i = 0; i < graph->count * NR_ARMS; i++) {
			struct branch branch = { graph->blocks[i / NR_ARMS], i % NR_ARMS };
			const struct edge *edge = branch_edge(branch);

			if (examined[i / NR_ARMS][branch.arm] || !edge_is_live(edge) || !reached[edge->to->order])
				continue;
			examined[i / NR_ARMS][branch.arm] = true;
			reached[i / NR_ARMS] |= !examine(search, branch);
			changed = true;
		}
	}
	search->reached_entry = reached[graph->count - 1];
	map_free(&search->pinned, NULL);
	free(examined);
	free(reached);
}

/*
 * In "err = -ENOENT; for (...) if (match) err = 0;" the tests of the loop look as if they came
 * after the fact, but no earlier test leads to them both ways.
 */
static bool pins_are_loop(const struct search *search)
{
	struct branch pinned = search->first_pinned;

	if (!pinned.block)
		return false;
	return search->reached_entry ||
	       (search->passed_pin && escape_reaches(search->slicer->paths, pinned,
						     pinned.block->last->address));
}

/* In "if (!static_branch_unlikely(&on)) return -EINVAL;" what decides is no branch to the walk. */
static bool follows_static_key(const struct paths *paths, uint64_t loaded_at)
{
	struct code *code = &paths->walk.analysis->code;

	for (size_t i = 0; i < paths->graph.count; i++) {
		const struct block *block = paths->graph.blocks[i], *before = block->dominator;
		const struct instruction *previous = NULL;

		if (!block->last || loaded_at - block->address > block->last->address - block->address)
			continue;
		for (uint64_t at = block->address; at < loaded_at; at = next_address(previous))
			previous = code_at(code, at);
		if (!previous || !previous->may_be_key)
			continue;
		/* Such a no-op also stands for ftrace's call after a tail call, and pads an indirect call. */
		if (previous->address > block->address + sizeof(uint32_t) || !before || !before->last ||
		    !(is_tail_call(code, before->last) ||
		      (before->last->operation == OP_CALL && !jump_target(before->last))))
			return true;
	}
	return false;
}

/* For a result that the code fixes. The search begins at @start, which is a return or an edge. */
static void slice_constant(struct slicer *slicer, struct branch start, uint64_t loaded_at)
{
	struct search settings = { slicer, .loaded_at = loaded_at }, search = settings;

	slicer->candidates.incomplete |= follows_static_key(slicer->paths, loaded_at);
	run_search(&search, start);
	if (pins_are_loop(&search)) {
		settings.takes_late_tests = true;
		search = settings;
		run_search(&search, start);
	}
	/* A function that cannot succeed still chooses its errno. */
	if (search.reached_entry && search.saw_other_error) {
		settings.takes_any_change = true;
		search = settings;
		run_search(&search, start);
	}

	for (size_t i = 0; i < search.nr_found && !slicer->candidates.incomplete; i++)
		candidates_add_branch(&slicer->candidates, search.found[i]);
	if (search.reached_entry && slicer->paths->evidence.from_start && loaded_at)
		candidates_add_plain(&slicer->candidates, TEST_ALWAYS, start.block, loaded_at, NULL);
	else if (search.reached_entry)
		slicer->candidates.incomplete = true;
}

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
static uint64_t address_of(const struct slicer *slicer, const struct block *block, const struct term *term)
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

	for (const struct block *block = end.block; block; edge = branch_into(block), block = block->dominator) {
		const struct term *condition = edge ? edge->condition : NULL;
		bool excludes;

		if (!condition || !is_about(condition, term))
			continue;
		excludes = condition->number < WORD || !term_calculate(condition, 1, condition->right->bits);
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
		candidates_add_branch(&slicer->candidates, first);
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

	if (first.block && first.block->last->operation == OP_JUMP_IF)
		candidates_add_plain(&slicer->candidates, TEST_JUMP, first.block, first.block->last->address,
				     condition);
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

		if (!edge_is_live(branch_edge(branch)) || branch_edge(branch)->to->state.identity != identity)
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
	    (value.loaded_at && core->kind == TERM_UNKNOWN))
		slice_constant(slicer, end, value.loaded_at);
	else if (!slice_join(slicer, core) &&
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
	struct slicer slicer = { { paths, decision, .survey = survey }, .paths = paths,
				 .sources = sources };

	for (size_t i = 0; i < paths->graph.count && !slicer.candidates.incomplete; i++) {
		const struct block *block = paths->graph.blocks[i];

		if (block->returns && block->result.sources & sources)
			slice_value(&slicer, (struct branch){ block, ARM_FAILS }, block->result);
	}
	if (slicer.candidates.incomplete ||
	    (paths_may_hide_fault(paths) && !paths->evidence.sites.count && !all_test_results(decision)))
		decision->nr_candidates = 0;
	map_free(&slicer.holders, NULL);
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
