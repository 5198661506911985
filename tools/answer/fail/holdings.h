/* SPDX-License-Identifier: GPL-2.0 */
/* What a module has registered and not undone, and what it has freed twice, in one run. */
#ifndef KRETSTACK_ANSWER_FAIL_HOLDINGS_H
#define KRETSTACK_ANSWER_FAIL_HOLDINGS_H

#include "findings.h"
#include "sites.h"

/* All zeroes, but for the first, is a new one. */
struct holdings {
	struct subject *subject;
	struct call **registrations;	/* copies */
	size_t nr_registrations;
	struct map blocks;		/* that were allocated in this run, by address */
	/* The sites whose registration some run has undone. Others may be undone where no probe sees it. */
	struct map undone_sites;
};

void holdings_register(struct holdings *holdings, const struct call *call);
void holdings_undo(struct holdings *holdings, const struct call *call);
void holdings_allocate(struct holdings *holdings, uint64_t address);
/* Adds a finding if the module frees the block for the second time. */
void holdings_take_free(struct holdings *holdings, const struct call *call, struct findings *findings);

/* For a module that has gone: adds a finding for each registration. */
void holdings_list_left(struct holdings *holdings, struct findings *findings);

/* Forgets the run. */
void holdings_reset(struct holdings *holdings);
void holdings_free(struct holdings *holdings);

/* What a call of @function on @stack has left registered. */
struct finding finding_of_left(struct subject *subject, const char *function, const struct stack *stack);

#endif
