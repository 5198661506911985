/* SPDX-License-Identifier: GPL-2.0 */
/* Follows a value backwards along a path, through copies and sums, to what made it. */
#ifndef KRETSTACK_ANSWER_CHECK_SLICE_H
#define KRETSTACK_ANSWER_CHECK_SLICE_H

#include "path.h"

struct slice {
	struct location location;	/* where the value is, just before @step */
	uint32_t step;
};

/* Returns the step that made the value; or 0, with @slice moved back to just after @stop. */
uint32_t slice_back(const struct path *path, struct slice *slice, uint32_t stop);

/* What made the two values whose comparison @step has used; 0 for one from before @stop. */
void slice_compared(const struct path *path, uint32_t step, uint32_t stop, uint32_t origins[2]);

/* The node of the call that was made at @step; NULL if that is no call, or was not traced. */
const struct node *path_callee(const struct path *path, const struct node *call, uint32_t step);

#endif
