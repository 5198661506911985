/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses what to print of the ranked failures, and says what to try next. */
#ifndef KRETSTACK_ANSWER_WHY_ANSWER_H
#define KRETSTACK_ANSWER_WHY_ANSWER_H

#include "print.h"
#include "rank.h"

struct answer {
	struct why_view view;
	const struct scanner *scanner;
	const struct ending *ending;
	struct failure **ranked;
	uint64_t entries;	/* calls of the roots */
	bool all;		/* print every failure in full */
	bool may_rerun;		/* it is live, and --rerun was not given */
};

/* The failure that comes first and in full, or NULL if there is none to be blamed. */
struct failure *answer_best(const struct answer *answer);
/* If so, explain it before answer_print(). */
bool answer_shows_tests(const struct answer *answer, const struct failure *failure);
void answer_print(const struct answer *answer);

#endif
