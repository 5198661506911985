// SPDX-License-Identifier: GPL-2.0
#include "failures.h"

/* Of the calls in one tree that failed in the same place, so many are analysed. */
#define MAX_TRIES 8

const char *const rerun_names[NR_RERUN_RESULTS] = {
	[TEST_JUMP] = "jump",
	[TEST_NO_JUMP] = "no_jump",
	[TEST_CALL] = "call",
	[TEST_LOAD] = "load",
	[TEST_ALWAYS] = "always",
	[RERUN_LOST] = "lost",
	[RERUN_UNPROBED] = "unprobed",
	[RERUN_DIFFERENT] = "different",
	[RERUN_NOT_REPEATED] = "not_repeated",
};

static bool is_comparison(const struct statement *statement)
{
	return statement->kind == TEST_JUMP || statement->kind == TEST_NO_JUMP;
}

static unsigned int nr_values(const struct statement *statement)
{
	return (statement->left.form != KS_FORM_NONE) + (statement->right.form != KS_FORM_NONE);
}

bool second_run_can_add(const struct failure *failure)
{
	const struct account *account = failure->explanation.candidates;

	if (failure->cause.nr_alternatives || failure->explanation.nr_candidates != 1)
		return true;
	for (size_t i = 0; i < account->count; i++)
		if (is_comparison(&account->statements[i]) && nr_values(&account->statements[i]) < 2)
			return true;
	return false;
}

void second_run_sites(const struct failure *failure, struct analysis *analysis,
		      void (*add)(void *owner, const struct site *site), void *owner)
{
	const struct cause *cause = &failure->cause;

	decision_sites(analysis, cause->origin, add, owner);
	for (size_t i = 0; i < cause->nr_alternatives; i++) {
		const struct alternative *alternative = &cause->alternatives[i];

		decision_sites(analysis, alternative->origin, add, owner);
		if (alternative->fork)
			decision_sites(analysis, alternative->fork->parent, add, owner);
	}
}

struct second_run second_run_new(bool same_command)
{
	return (struct second_run){ .result = RERUN_NOT_REPEATED,
				    .likeness = same_command ? SIMILAR_STRINGS : SAME_FUNCTION };
}

struct second_run second_run_skipped(const struct failure *failure, bool had_sites)
{
	const struct statement *deciding = deciding_statement(&failure->explanation);

	if (had_sites || !deciding)
		return (struct second_run){ .result = RERUN_UNPROBED };
	return (struct second_run){ .result = (enum rerun_result)deciding->kind };
}

static enum rerun_result result_of(const struct decision *decision,
				   const struct explanation *explanation)
{
	const struct statement *deciding = deciding_statement(explanation);

	/* A function that tests nothing has no sites to observe. */
	if (deciding && (decision->observed || !is_comparison(deciding)))
		return (enum rerun_result)deciding->kind;
	return decision->observed || decision->lost ? RERUN_LOST : RERUN_UNPROBED;
}

/* With more evidence, "it returned what f() did" can become the test of that result. */
static bool may_be_same_test(const struct statement *a, const struct statement *b)
{
	return !is_comparison(a) || !is_comparison(b) || same_place(a->place->frames, b->place->frames);
}

/* Two calls can fail in one function with one errno, and yet at different tests. */
static bool tests_agree(const struct explanation *first, const struct explanation *second)
{
	for (size_t i = 0; i < first->nr_candidates; i++)
		for (size_t j = 0; j < second->nr_candidates; j++)
			if (may_be_same_test(account_deciding(&first->candidates[i]),
					     account_deciding(&second->candidates[j])))
				return true;
	return !first->nr_candidates || !second->nr_candidates;
}

static size_t count_values(const struct explanation *explanation)
{
	size_t count = 0;

	for (size_t i = 0; i < explanation->nr_candidates; i++)
		for (size_t j = 0; j < explanation->candidates[i].count; j++)
			count += nr_values(&explanation->candidates[i].statements[j]);
	return count;
}

static bool says_more(const struct explanation *second, const struct explanation *first)
{
	if (!first->nr_candidates || !second->nr_candidates)
		return second->nr_candidates;
	if (first->nr_candidates != second->nr_candidates)
		return second->nr_candidates < first->nr_candidates;
	return count_values(second) > count_values(first);
}

/* The origin of @cause, or the alternative, that is in the same place as @node; or NULL. */
static const struct node *find_origin(const struct cause *cause, const struct node *node)
{
	if (same_path(cause->origin, node))
		return cause->origin;
	for (size_t i = 0; i < cause->nr_alternatives; i++)
		if (same_path(cause->alternatives[i].origin, node))
			return cause->alternatives[i].origin;
	return NULL;
}

/* Fills in @found's nodes. Returns the second run's call of that origin, or NULL if it has none. */
static const struct node *match_origins(struct second_run *found, const struct cause *first,
					const struct cause *second)
{
	bool certain = !second->nr_alternatives && !second->guessed && !second->lost &&
		       (!second->unseen || first->unseen);

	if (!first->nr_alternatives || !certain) {
		found->origin = first->origin;
		return find_origin(second, first->origin);
	}
	found->origin = find_origin(first, second->origin);
	found->settled = true;
	if (second->reader)
		found->reader = find_same_call(first->tree, second->reader);
	if (!found->origin || (!found->reader && !node_contains(first->failed, found->origin)))
		return NULL;
	return second->origin;
}

/* Returns false, and leaves nothing to free, unless @cause is @failure's over again. */
static bool analyse_match(struct second_run *found, const struct failure *failure,
			  const struct cause *cause, struct analysis *analysis,
			  struct dictionary *dictionary)
{
	const struct node *origin = match_origins(found, &failure->cause, cause);
	struct decision *decision;
	bool agree;

	if (!origin)
		return false;
	decision = decision_of(analysis, origin);
	explain(&found->explanation, decision, dictionary);
	found->result = result_of(decision, &found->explanation);
	decision_free(decision);
	if (found->origin != failure->cause.origin)
		return true;

	agree = tests_agree(&failure->explanation, &found->explanation);
	if (!agree || !says_more(&found->explanation, &failure->explanation))
		explanation_clear(&found->explanation);
	return agree;
}

/* Of several such failures the last one counts, but first the one whose arguments are most alike. */
void second_run_add(struct second_run *second, const struct failure *failure, struct tree *tree,
		    struct analysis *analysis, struct dictionary *dictionary)
{
	const struct node *failed = failure->cause.failed, *root = tree_root(tree);
	enum likeness likeness = roots_likeness(failure->tree, tree);
	size_t tries = 0;

	if (likeness < second->likeness || tree->flags & KS_TREE_REPEAT)
		return;
	for (const struct node *node = node_end(root); node-- != root && tries < MAX_TRIES;) {
		struct second_run found = { .likeness = likeness };
		struct cause cause;

		if (!same_path(node, failed) || !messages_agree(node, failed))
			continue;
		tries++;
		cause = cause_find(analysis, tree, node);
		if (!analyse_match(&found, failure, &cause, analysis, dictionary))
			continue;
		found.other_arguments = found.explanation.nr_candidates && likeness < SAME_ARGUMENTS;
		explanation_free(&second->explanation);
		*second = found;
		return;
	}
	if (!second->origin && likeness >= SAME_STRINGS && (tries || node_failed(root))) {
		second->result = RERUN_DIFFERENT;
		second->other_outcome = node_value(tries ? failed : root).outcome;
	}
}

void second_run_apply(struct second_run *second, struct failure *failure)
{
	struct cause *cause = &failure->cause;
	bool moved = second->settled && second->origin != cause->origin;

	if (moved) {
		*cause = (struct cause){ .tree = cause->tree, .failed = cause->failed,
					 .origin = second->origin, .reader = second->reader };
		/* They were found from the other origin. */
		obstacles_free(&failure->obstacles);
	}
	if (second->settled)
		cause->nr_alternatives = 0;
	if (moved || (second->explanation.nr_candidates && second->origin == cause->origin)) {
		explanation_free(&failure->explanation);
		failure->explanation = second->explanation;
	} else {
		explanation_free(&second->explanation);
	}
	second->explanation = (struct explanation){};
	failure->second_run = xmemdup(second, sizeof(*second));
}
