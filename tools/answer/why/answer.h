/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses what to print of an ending and the failures, and says what to try next. */
#ifndef KRETSTACK_ANSWER_WHY_ANSWER_H
#define KRETSTACK_ANSWER_WHY_ANSWER_H

#include "circumstances.h"
#include "print.h"

struct answer {
	struct output *out;
	const struct host *host;
	const struct losses *losses;
	const struct circumstances *circumstances;
	const struct ending *ending;	/* NULL if failures are asked about, and not a command */
	struct failure **ordered;
	uint64_t entries;		/* calls of the roots */
	bool args;			/* as in struct why_view */
	bool verbose;
	bool all;			/* print every failure in full */
	bool may_rerun;			/* it is live, and --rerun was not given */
};

/* The failure that comes first and in full, or NULL if there is none to be blamed. */
struct failure *answer_best(const struct answer *answer);
/* If so, explain it before it is printed. */
bool answer_shows_tests(const struct answer *answer, const struct failure *failure);

/* To be freed. It is not printed yet, so that it can come after all of the tool's notes. */
char *answer_text(const struct answer *answer);
void answer_print_json(const struct answer *answer);
/* On standard error. */
void answer_advise(const struct answer *answer);

#endif
