// SPDX-License-Identifier: GPL-2.0
/*
 * The last branch before a return is seldom the one that matters: unlocking, clean-up and logging
 * come after it. So each path is searched from its end for a branch whose other arm could have
 * led to success.
 */
#include <stdlib.h>

#include "lib/util.h"
#include "search.h"

/* Each takes a walk, and a loop that frees a long list can have any number. */
#define MAX_ESCAPES	300
/* In bytes. */
#define LONGEST_SWEEP	8192

/* One search back from the load of a constant. */
struct search {
	struct candidates *candidates;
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
	struct candidates *candidates = search->candidates;
	uint64_t holders, always;
	struct state state;

	/* Any register may hold a 0 for other reasons. */
	if (search->takes_late_tests || !block->state.goal)
		return false;
	block_state_at(&candidates->paths->walk, block, block->last->address, &state);
	holders = goal_holders(&state, search->loaded_at);
	if (!holders)
		return false;
	if (!candidates->holders.count)
		candidates->holders = holders_on_all_paths(candidates->paths);
	always = (uintptr_t)map_get(&candidates->holders, block->last->address);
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

static void pin(struct search *search, struct branch branch)
{
	const struct term *condition = branch_edge(branch)->condition;
	uint64_t test = term_memory_test(condition);

	if (!search->pinned.count)
		search->first_pinned = branch;
	map_put(&search->pinned, branch.block->last->address, (void *)(uintptr_t)(branch.arm + 1));
	/* A compiler copies the end of a function, and its tests with it. */
	if (test)
		map_put(&search->pinned, test, (void *)(uintptr_t)(condition->relation + 1));
}

/* Returns true if the search ends at @branch, on this path. */
static bool examine(struct search *search, struct branch branch)
{
	struct candidates *candidates = search->candidates;
	struct escape escape = { OUTLOOK_UNKNOWN, false };

	if (!is_choice(branch))
		return false;
	if (candidates->escapes++ < MAX_ESCAPES)
		escape = escape_of(candidates->paths, branch, &search->pinned);
	if (escape.outlook == OUTLOOK_UNKNOWN || search->nr_found == ARRAY_SIZE(search->found)) {
		candidates->incomplete = true;
		return true;
	}
	search->saw_other_error |= escape.outlook == OUTLOOK_OTHER_ERROR;
	if (escape.outlook < (search->takes_any_change ? OUTLOOK_OTHER_ERROR : OUTLOOK_SUCCESS))
		return false;

	if (is_after_the_fact(search, branch.block)) {
		pin(search, branch);
		return false;
	}
	search->passed_pin |= search->pinned.count && !escape.meets_pin;
	search->found[search->nr_found++] = branch;
	return true;
}

/* Later blocks come first, so that a test is judged with all the pins that follow it. */
static void run_search(struct search *search, struct search settings, struct branch start)
{
	const struct graph *graph = &settings.candidates->paths->graph;
	bool (*examined)[NR_ARMS] = xcalloc(graph->count, sizeof(*examined));
	bool *reached = xcalloc(graph->count, sizeof(*reached));

	map_free(&search->pinned, NULL);
	*search = settings;
	examined[start.block->order][start.arm] = true;
	reached[start.block->order] = start.block->returns || !examine(search, start);
	for (bool changed = true; changed && !search->candidates->incomplete;) {
		changed = false;
		for (size_t i = 0; i < graph->count * NR_ARMS; i++) {
			struct branch branch = { graph->blocks[i / NR_ARMS], i % NR_ARMS };
			const struct edge *edge = branch_edge(branch);

			if (examined[i / NR_ARMS][branch.arm] || !edge_is_live(edge) ||
			    !reached[edge->to->order])
				continue;
			examined[i / NR_ARMS][branch.arm] = true;
			reached[i / NR_ARMS] |= !examine(search, branch);
			changed = true;
		}
	}
	search->reached_entry = reached[graph->count - 1];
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
	       (search->passed_pin && escape_reaches(search->candidates->paths, pinned,
						     pinned.block->last->address));
}

/* A tracepoint's code lies further on, where no walk goes, and jumps back to just after its no-op. */
static bool is_jumped_back_to(struct code *code, uint64_t address)
{
	const struct instruction *at = code_at(code, address);

	for (; at && at->address - address < LONGEST_SWEEP; at = code_at(code, next_address(at)))
		if ((at->operation == OP_JUMP || at->operation == OP_JUMP_IF) && jump_target(at) == address)
			return true;
	return false;
}

/* In "if (!static_branch_unlikely(&on)) return -EINVAL;" what decides is no branch to the walk. */
static bool follows_static_key(const struct paths *paths, uint64_t loaded_at)
{
	struct code *code = &paths->walk.analysis->code;

	for (size_t i = 0; i < paths->graph.count; i++) {
		const struct block *block = paths->graph.blocks[i], *before = block->dominator;
		const struct instruction *previous = NULL;

		if (!block_has(block, loaded_at))
			continue;
		for (uint64_t at = block->address; at < loaded_at; at = next_address(previous))
			previous = code_at(code, at);
		if (!previous || !previous->may_be_key || is_jumped_back_to(code, loaded_at))
			continue;
		/* Such a no-op also stands for ftrace's call after a tail call, and pads an indirect call. */
		if (previous->address > block->address + sizeof(uint32_t) || !before || !before->last ||
		    !(is_tail_call(code, before->last) ||
		      (before->last->operation == OP_CALL && !jump_target(before->last))))
			return true;
	}
	return false;
}

void search_back(struct candidates *candidates, struct branch start, uint64_t loaded_at)
{
	struct search settings = { .candidates = candidates, .loaded_at = loaded_at }, search = {};

	candidates->incomplete |= follows_static_key(candidates->paths, loaded_at);
	run_search(&search, settings, start);
	if (pins_are_loop(&search)) {
		settings.takes_late_tests = true;
		run_search(&search, settings, start);
	}
	/* A function that cannot succeed still chooses its errno. */
	if (search.reached_entry && search.saw_other_error) {
		settings.takes_any_change = true;
		run_search(&search, settings, start);
	}

	for (size_t i = search.nr_found; i-- && !candidates->incomplete;)
		candidates_add_branch(candidates, search.found[i], &search.pinned);
	map_free(&search.pinned, NULL);
	if (search.reached_entry && candidates->paths->evidence.from_start && loaded_at)
		candidates_add_plain(candidates, TEST_ALWAYS, start.block, loaded_at, NULL);
	else if (search.reached_entry)
		candidates->incomplete = true;
}

bool search_for_success(struct candidates *candidates, struct branch start)
{
	struct search search = {};

	run_search(&search, (struct search){ .candidates = candidates }, start);
	for (size_t i = search.nr_found; !search.reached_entry && i-- && !candidates->incomplete;)
		candidates_add_branch(candidates, search.found[i], &search.pinned);
	map_free(&search.pinned, NULL);
	return !search.reached_entry;
}
