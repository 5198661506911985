/* SPDX-License-Identifier: GPL-2.0 */
/* Totals as folded stacks, which the flame graph is drawn from too. */
#ifndef KRETSTACK_FORMAT_FOLDED_H
#define KRETSTACK_FORMAT_FOLDED_H

#include "totals.h"

struct fold {
	char *text;			/* "root;...;function;OUTCOME", its names escaped */
	int32_t outcome;
	uint64_t count;
	uint64_t self_ns;
	uint64_t weight;
};

/* Sorted by their text, and no text twice. Returns how many. */
size_t folds_from(const struct totals *totals, enum weight weight, struct fold **folds);
void folds_free(struct fold *folds, size_t count);

#endif
