/* SPDX-License-Identifier: GPL-2.0 */
/* The calls of a run that could be made to fail, each path once. */
#ifndef KRETSTACK_ANSWER_FAIL_PLACES_H
#define KRETSTACK_ANSWER_FAIL_PLACES_H

#include "lib/map.h"
#include "sites.h"

struct fault_place {
	uint32_t id;			/* of its path out to the module's outermost frame, on any boot */
	uint64_t group;			/* the same, without the frames inside a helper */
	char *step;			/* for the command "fault" */
	struct stack *stack;		/* a copy */
	bool is_direct;			/* the module makes the call itself */
};

/*
 * All zeroes is none. A helper fails in much the same way whichever of its allocations does, so of
 * one call of it only the first and the last are kept.
 */
struct places {
	struct fault_place *items;	/* in the order of the run */
	size_t count;
	struct map seen;		/* by the identity of a whole stack */
};

/* For a call with KS_CALL_FALLIBLE. It leaves out one that is no fit place. */
void places_add(struct places *places, const struct subject *subject, const struct call *call);
void places_free(struct places *places);

#endif
