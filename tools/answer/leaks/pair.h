/* SPDX-License-Identifier: GPL-2.0 */
/* Enters the calls of ALLOC and --free in a ledger, and notices what cannot be paired. */
#ifndef KRETSTACK_ANSWER_LEAKS_PAIR_H
#define KRETSTACK_ANSWER_LEAKS_PAIR_H

#include "print.h"

/* All zeroes, but for the first two, is a new one. */
struct pair {
	struct ledger *ledger;
	struct leak_report *report;
	const struct probe **unfit;	/* those that pass no pointer */
	size_t nr_unfit;
	bool has_fit_release;
	uint64_t numbers;		/* results that are too small to be addresses */
};

void pair_take_probe(struct pair *pair, const struct probe *probe);
void pair_take_call(struct pair *pair, const struct call *call);
void pair_take_stats(struct pair *pair, const struct stats *stats);

/* Completes the report's notes. */
void pair_end(struct pair *pair);
void pair_free(struct pair *pair);

#endif
