/* SPDX-License-Identifier: GPL-2.0 */
/* Follows every way that a function could go from some point. */
#ifndef KRETSTACK_ANSWER_CHECK_EXPLORE_H
#define KRETSTACK_ANSWER_CHECK_EXPLORE_H

#include "program.h"

struct exploration {
	struct program *program;
	const struct map *pinned;	/* struct ks_rec_branch by address: these go only that way */
	bool exhaustive;		/* it goes on after it has found that the result can differ */

	bool result_can_differ;		/* from the machine's errno */
	struct map jumps;		/* private */
};

void explore(struct exploration *exploration, uint64_t address, const struct machine *machine);
/* What is known at a jump on all the ways to it; NULL if there is no way. */
const struct machine *exploration_at(const struct exploration *exploration, uint64_t address);
void exploration_free(struct exploration *exploration);

#endif
