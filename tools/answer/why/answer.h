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
};

/* The failure that comes first and in full, or NULL if there is none to be blamed. */
struct failure *answer_best(const struct answer *answer);
void answer_print(const struct answer *answer);

#endif
