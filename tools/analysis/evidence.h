/* SPDX-License-Identifier: GPL-2.0 */
/* What is known to have happened inside one call, in order. It constrains a walk. */
#ifndef KRETSTACK_ANALYSIS_EVIDENCE_H
#define KRETSTACK_ANALYSIS_EVIDENCE_H

#include "analysis.h"
#include "node.h"

enum step_kind {
	STEP_CALL,
	STEP_SITE,		/* a second run's probe on an instruction was hit */
	STEP_WARNING,		/* the trap of a WARN() was taken */
};

struct step {
	enum step_kind kind;
	const struct node *node;
	uint64_t address;	/* of the instruction, or of the function that was called */

	/* The rest is for calls. */
	uint64_t source;	/* its bit of FROM_CALLEES, if it returned the goal */
	int handed;		/* the argument that was the goal, or NO_ARGUMENT */
	bool echoes;		/* the callee only returned that argument */
	bool may_echo;		/* it returned the goal, and its arguments were not saved */
};

struct evidence {
	const struct node *call;
	const struct node *goal;	/* its result is the number to follow; as a rule it is @call */
	struct step *steps;
	size_t nr_steps;
	struct map sites;		/* the addresses that have a STEP_SITE */
	bool from_start;		/* no earlier step is missing */
	bool thinned;			/* what untraced callees called is left out, but for the last */
	bool faulted;			/* the function's own code took a fault, as on a user's address */
};

/* How many calls lie between the function and a STEP_CALL. It is 0 for its own tail call. */
static inline size_t step_nr_returns(const struct step *step)
{
	return step->node->stack->nr_frames - 1;
}

/* Where those calls return to. The function's own has @depth 0. */
static inline uint64_t step_return(const struct step *step, size_t depth)
{
	return step->node->stack->frames[step_nr_returns(step) - depth].address;
}

static inline const struct ks_rec_branch *step_site(const struct step *step)
{
	return step->node->bytes;
}

bool node_has_sites(const struct node *call);
/* Whether a fault came inside the untraced call of @function that returns to @address in @call. */
bool node_faulted_below(const struct node *call, uint64_t address, uint64_t function);

/*
 * Fills in all but the first two members. Only the sites at addresses in @reachable count.
 * Returns false if a call's place is not known.
 */
bool evidence_gather(struct analysis *analysis, struct evidence *evidence, const struct map *reachable);
/* Two calls with one identity are walked alike. */
uint64_t evidence_identity(const struct evidence *evidence);
void evidence_free(struct evidence *evidence);

#endif
