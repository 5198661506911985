/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What --rerun adds to a failure. The second run is analysed as the first was: it only has more
 * evidence, the flags and operands at the comparisons that bear on the failure.
 */
#ifndef KRETSTACK_ANSWER_WHY_SECOND_RUN_H
#define KRETSTACK_ANSWER_WHY_SECOND_RUN_H

#include "explain/explanation.h"
#include "match.h"

struct failure;

/* The first are those of enum test_kind, for a run that found the deciding test. */
enum rerun_result {
	RERUN_LOST = TEST_ALWAYS + 1,
	RERUN_UNPROBED,
	RERUN_DIFFERENT,
	RERUN_NOT_REPEATED,
	NR_RERUN_RESULTS,
};

/* As JSON and recordings have them. */
extern const char *const rerun_names[NR_RERUN_RESULTS];

/* It refers to nothing of the second run's session: its nodes are the first run's. */
struct second_run {
	enum rerun_result result;
	int32_t other_outcome;		/* with RERUN_DIFFERENT */
	const struct node *origin;	/* NULL unless the failure came again */
	const struct node *reader;	/* as in struct cause */
	bool settled;			/* it rules out the first run's other origins */
	bool other_arguments;		/* its tests are shown, and are those of a call with others */
	struct explanation explanation;	/* empty unless it is better than the first run's */
	enum likeness likeness;		/* the least that a call must have, to be taken */
};

/* Whether a second run could say more of @failure, which has been explained. */
bool second_run_can_add(const struct failure *failure);

/* Gives the sites that it is to probe. One may come twice. */
void second_run_sites(const struct failure *failure, struct analysis *analysis,
		      void (*add)(void *owner, const struct site *site), void *owner);

/* For one that has seen nothing yet. Only the @same_command can be expected to repeat its strings. */
struct second_run second_run_new(bool same_command);

/* For one that was not made, as it had no probes. @had_sites if that is because all were refused. */
struct second_run second_run_skipped(const struct failure *failure, bool had_sites);

/* Looks for @failure in a tree of the second run, which has the @analysis. */
void second_run_add(struct second_run *second, const struct failure *failure, struct tree *tree,
		    struct analysis *analysis, struct dictionary *dictionary);

/* Gives @failure the origin and the tests that were found. It takes over @second's. */
void second_run_apply(struct second_run *second, struct failure *failure);

#endif
