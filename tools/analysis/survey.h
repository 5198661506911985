/* SPDX-License-Identifier: GPL-2.0 */
/* All that a function could run, whatever one call of it did. */
#ifndef KRETSTACK_ANALYSIS_SURVEY_H
#define KRETSTACK_ANALYSIS_SURVEY_H

#include "walk.h"

/* The maps are by address, and their values are the instructions. */
struct survey {
	struct map reachable;
	struct map comparisons;		/* those whose flags are used */
	struct map joins;		/* those that more than one instruction leads to */
};

/* It goes into the callees that @untraced has as entered. */
struct survey survey_of(struct analysis *analysis, const struct node *call,
			const struct untraced *untraced);
void survey_free(struct survey *survey);

#endif
