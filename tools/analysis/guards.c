// SPDX-License-Identifier: GPL-2.0
#include "guards.h"
#include "usage.h"

/* In blocks. */
#define MAX_DISTANCE	40
#define MAX_TERM_DEPTH	6

/* Moves @branch to the last open one before it that all paths to it take. False if there is none. */
static bool go_back(struct branch *branch, size_t *distance)
{
	for (const struct block *block = branch->block; block->dominator && ++*distance < MAX_DISTANCE;
	     block = block->dominator) {
		const struct edge *edge = branch_into(block);

		if (edge) {
			*branch = (struct branch){ block->dominator, edge - block->dominator->edges };
			return true;
		}
	}
	return false;
}

static bool can_succeed(const struct paths *paths, struct branch branch)
{
	return escape_of(paths, branch, NULL).outlook == OUTLOOK_SUCCESS;
}

/* What is compared with a constant, without the first case that a switch subtracts; or NULL. */
static const struct term *subject_of(struct branch branch)
{
	const struct term *condition = branch_edge(branch)->condition, *subject;

	if (!condition || condition->right->kind != TERM_CONSTANT)
		return NULL;
	subject = term_core(condition->left);
	if (subject->kind == TERM_ADD && subject->right->kind == TERM_CONSTANT)
		return term_core(subject->left);
	return subject;
}

/* Whether @landmarks has the like of the first of @other, behind at most @level branches. */
static bool leads_to(const struct landmarks *landmarks, const struct landmarks *other, size_t level)
{
	for (size_t i = 0; other->count && i < landmarks->count; i++)
		if (landmarks->all[i].kind == other->all[0].kind && landmarks->all[i].level <= level)
			return true;
	return false;
}

/* A switch is a search among its cases, and which of them was tried last means nothing. */
static bool ends_switch(const struct paths *paths, struct branch branch, const struct landmarks *last)
{
	const struct term *subject = subject_of(branch);
	size_t distance = 0, others = 0, needed;
	bool misses;

	if (!subject || branch_edge(branch)->condition->relation == REL_EQUAL)
		return false;
	misses = branch_edge(branch)->condition->relation == REL_NOT_EQUAL;
	/* "if (!n) return 0; if (n > max) return -EINVAL;" is none. */
	needed = misses ? 1 : 2;
	while ((others < needed || !misses) && go_back(&branch, &distance) &&
	       subject_of(branch) == subject) {
		struct landmarks found = escape_landmarks(paths, branch);

		/* Nor is "if (n && (n < min || n > max))", whose tests all lead to the same code. */
		if (leads_to(&found, last, 1) || leads_to(last, &found, 1) || !can_succeed(paths, branch))
			continue;
		others++;
		misses |= branch_edge(branch)->condition->relation == REL_NOT_EQUAL;
	}
	return misses && others >= needed;
}

/* The latest of @block and its dominators that ends with the instruction at @address; or NULL. */
static const struct block *find_on_path(const struct block *block, uint64_t address)
{
	for (size_t distance = 0; block && distance < MAX_DISTANCE; distance++, block = block->dominator)
		if (block->last && block->last->address == address)
			return block;
	return NULL;
}

static void pin(struct map *pinned, struct branch branch)
{
	map_put(pinned, branch.block->last->address, (void *)(uintptr_t)(branch.arm + 1));
}

/* The compiler has given each arm of an earlier branch its own copy of @later. */
static bool starts_with_copy(const struct landmarks *landmarks, struct branch later)
{
	const struct term *condition = branch_edge(later)->condition;

	return landmarks->count && condition && landmarks->all[0].kind == term_shape(condition);
}

/*
 * "for (...) if (fits(i)) return i; return -ENOSPC;" is decided by the end of the loop, which says
 * little without the test that its last round failed.
 */
static bool find_loop_test(const struct paths *paths, struct branch end,
			   const struct landmarks *landmarks, struct branch *test)
{
	const struct block *head = find_on_path(end.block->dominator, landmarks->all[0].address);
	size_t distance = 0;

	*test = end;
	return head && go_back(test, &distance) && test->block->order <= head->order &&
	       test->block->last != end.block->last && can_succeed(paths, *test);
}

/* Whether @branch compares a traced callee's result with a constant. Returns that callee, or NULL. */
static const struct node *callee_of(struct branch branch)
{
	const struct term *subject = subject_of(branch);

	return subject && subject->kind == TERM_RESULT ? subject->call->node : NULL;
}

/* In "if (!lookup()) { if (!create) return -ENOENT; ... }" the later test only follows a failure. */
static bool is_failed_try(const struct paths *paths, struct branch branch, struct branch later)
{
	const struct node *callee = callee_of(branch);
	struct ks_value value = callee ? node_value(callee) : (struct ks_value){};

	return (value.outcome != KS_OUTCOME_OK || (value.form == KS_FORM_BOOL && !value.bits)) &&
	       !escape_reaches(paths, branch, later.block->last->address);
}

static bool says_nothing(const struct paths *paths, struct branch branch, struct branch later)
{
	const struct term *condition = branch_edge(branch)->condition;
	const struct node *callee = callee_of(branch);

	/* A 0 or a NULL from a function that has errnos for its failures. */
	if (callee && !node_value(callee).bits &&
	    results_of(paths->walk.analysis, node_address(callee)) & RETURNS_ERRNO)
		return true;
	/* !IS_ERR(p) */
	if (subject_of(branch) && condition->number == WORD &&
	    condition->right->bits + KS_MAX_ERRNO + 1 <= 1 &&
	    term_calculate(condition, 1, condition->right->bits))
		return true;
	/* A case of a switch that was passed on the way to the right one. */
	return subject_of(later) && subject_of(branch) == subject_of(later) &&
	       branch_edge(later)->condition->relation == REL_EQUAL;
}

/* Whether @term was read through @pointer, or is the result of a call that was given that. */
static bool depends_on(const struct term *term, const struct term *pointer, unsigned int depth)
{
	if (!term || !depth)
		return false;
	if (term->kind == TERM_RESULT)
		return depends_on(term->call->arguments[0], pointer, depth - 1);
	return term == pointer || depends_on(term->left, pointer, depth - 1) ||
	       depends_on(term->right, pointer, depth - 1);
}

/* The first half of "p && p->size > max", or the test for the end of a list. */
static bool only_protects(struct branch branch, struct branch later)
{
	const struct term *condition = branch_edge(branch)->condition;
	const struct term *next = branch_edge(later)->condition;

	if (!condition || !next || condition->relation != REL_NOT_EQUAL || condition->number != WORD ||
	    condition->left == next->left)
		return false;
	return depends_on(next, condition->left, MAX_TERM_DEPTH) ||
	       (condition->right->kind == TERM_LOAD &&
		depends_on(next, condition->right, MAX_TERM_DEPTH));
}

static bool has_message(const struct node *call)
{
	for (const struct node *node = call; node < node_end(call); node++)
		if (node->kind == KS_NODE_MESSAGE)
			return true;
	return false;
}

/*
 * In "if (bad) { complain(); if (has_fallback) ... }" the function has said what was wrong before
 * it looks for a way around that. Gives the test of bad for the test of has_fallback, if there is
 * no other call between them. Otherwise it gives @deciding.
 */
struct branch test_before_complaint(const struct paths *paths, struct branch deciding)
{
	const struct step *steps = paths->evidence.steps;
	size_t distance = 0, done = deciding.block->done, first;
	struct branch branch = deciding;
	struct map pinned = {};

	while (done && steps[done - 1].kind != STEP_CALL)
		done--;
	if (!done || callee_of(deciding) || node_failed(steps[done - 1].node) ||
	    !has_message(steps[done - 1].node))
		return deciding;
	for (first = done - 1; first && steps[first - 1].kind != STEP_CALL;)
		first--;

	pin(&pinned, deciding);
	while (go_back(&branch, &distance) && branch.block->done >= first && branch.block->done < done) {
		struct landmarks found = escape_landmarks(paths, branch);

		/* if (!silent) */
		if (starts_with_copy(&found, deciding))
			continue;
		/* The function's other checks lead to a fallback too, but not to a test that follows a note. */
		if (escape_of(paths, branch, &pinned).outlook == OUTLOOK_SUCCESS &&
		    escape_reaches(paths, branch, deciding.block->last->address)) {
			deciding = branch;
			break;
		}
	}
	map_free(&pinned, NULL);
	return deciding;
}

/* For a branch whose other arm can succeed without passing the later ones, which are @pinned. */
static bool is_one_condition(const struct paths *paths, struct branch branch,
			     const struct landmarks *found, struct branch later,
			     const struct landmarks *wanted, const struct map *pinned)
{
	struct branch own = { branch.block, !branch.arm };

	if (is_failed_try(paths, branch, later))
		return true;
	/*
	 * In "if (a && b)", both tests lead to the same code when they are false. In
	 * "if (!(a && b && c) && !capable())", the test of a leads there by way of the others.
	 */
	if (!leads_to(found, wanted, 1) && !leads_to(wanted, found, 1) &&
	    !(leads_to(found, wanted, SIZE_MAX) &&
	      escape_reaches(paths, branch, later.block->last->address)))
		return false;
	/* If its own arm can do without the later tests too, what mattered lies in between. */
	return escape_of(paths, own, pinned).outlook != OUTLOOK_SUCCESS;
}

static void add_guards(const struct paths *paths, struct branch later, struct landmarks wanted,
		       const struct map *after_the_fact, struct guards *guards)
{
	struct branch branch = later;
	struct map pinned = {};
	size_t distance = 0;

	for (size_t i = 0; i < after_the_fact->capacity; i++)
		if (after_the_fact->slots[i].value)
			map_put(&pinned, after_the_fact->slots[i].key, after_the_fact->slots[i].value);
	pin(&pinned, later);
	while (guards->count < MAX_TOGETHER - 1 && go_back(&branch, &distance) &&
	       !map_get(&pinned, branch.block->last->address)) {
		struct landmarks found = escape_landmarks(paths, branch);
		struct escape escape;

		/* An if that is over before the later test, such as one in an inlined helper. */
		if (starts_with_copy(&found, later))
			continue;
		escape = escape_of(paths, branch, &pinned);
		if (escape.outlook != OUTLOOK_SUCCESS && escape_reaches(paths, branch,
				later.block->last->address))
			continue;
		if (escape.outlook != OUTLOOK_SUCCESS || says_nothing(paths, branch, later) ||
		    !is_one_condition(paths, branch, &found, later, &wanted, &pinned))
			break;
		if (!only_protects(branch, later))
			guards->all[guards->count++] = branch;
		pin(&pinned, branch);
		later = branch;
		wanted = found;
	}
	map_free(&pinned, NULL);
}

struct guards guards_of(const struct paths *paths, struct branch deciding, const struct map *pinned)
{
	struct landmarks wanted = escape_landmarks(paths, deciding);
	struct guards guards = { .ends_switch = ends_switch(paths, deciding, &wanted) };

	if (guards.ends_switch)
		return guards;
	if (find_loop_test(paths, deciding, &wanted, guards.all))
		guards.count = 1;
	else
		add_guards(paths, deciding, wanted, pinned, &guards);
	return guards;
}
