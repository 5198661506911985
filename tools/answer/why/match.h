/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the calls of one run's failure in a tree of another run. */
#ifndef KRETSTACK_ANSWER_WHY_TWIN_H
#define KRETSTACK_ANSWER_WHY_TWIN_H

#include "analysis/cause.h"

/* The call in @tree that failed as @cause's origin did, by the same path; or NULL. */
const struct node *twin_of_origin(const struct cause *cause, const struct tree *tree);

/* The same for any other @node of @cause's tree, given the twin of the origin. */
const struct node *twin_of(const struct cause *cause, const struct node *origin,
			   const struct node *node);

bool roots_have_same_strings(const struct tree *a, const struct tree *b);

#endif
