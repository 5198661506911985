/* SPDX-License-Identifier: GPL-2.0 */
/* Totals as folded stacks, which the flame graph is drawn from too. */
#ifndef KRETSTACK_FORMAT_FOLDED_H
#define KRETSTACK_FORMAT_FOLDED_H

#include "totals.h"

struct fold {
	/*
	 * "root;", ..., "function;", "OUTCOME" and NULL: together they are its line. Names are
	 * escaped, and equal parts are one string.
	 */
	const char **parts;
	int32_t outcome;
	uint64_t count;
	uint64_t self_ns;
	uint64_t weight;
};

struct folds {
	struct fold *items;		/* sorted by their lines, and no line twice */
	size_t count;
	struct names parts;
};

void folds_from(struct folds *folds, const struct totals *totals, enum weight weight);
void folds_free(struct folds *folds);

#endif
