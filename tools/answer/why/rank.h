/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a command's failures it died of. */
#ifndef KRETSTACK_ANSWER_WHY_RANK_H
#define KRETSTACK_ANSWER_WHY_RANK_H

#include "failures.h"

#define NO_STATUS (-1)

/* What is known of the COMMAND. */
struct ending {
	struct strings words;	/* none if there was no COMMAND */
	char *output;		/* the end of what it wrote to standard error, or NULL */
	int status;		/* as a shell gives it, or NO_STATUS */
};

/*
 * Gives an array to free(), that ends with NULL, of the failures that differ in a way that
 * matters, best first. Others are added to those. Call it once.
 */
struct failure **failures_ranked(struct failures *failures, const struct ending *ending);

#endif
