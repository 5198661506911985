/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers the candidates of a decision, each of them once. */
#ifndef KRETSTACK_ANALYSIS_CANDIDATES_H
#define KRETSTACK_ANALYSIS_CANDIDATES_H

#include "decision.h"
#include "escape.h"

/* Fill in the first members of a zeroed one. */
struct candidates {
	struct paths *paths;
	struct decision *decision;
	const struct survey *survey;	/* NULL if only the tests' addresses and conditions matter */
	bool incomplete;		/* some path has a reason that is not among them */

	/* For search.c. */
	struct map holders;		/* from holders_on_all_paths(), once it is needed */
	size_t escapes;
};

/* Adds the test of @branch, and those before it that had to fail too. @pinned is as in struct walk. */
void candidates_add_branch(struct candidates *candidates, struct branch branch, const struct map *pinned);
/* Adds one that has no conditional instruction. It is at @address, in @block or before it. */
void candidates_add_plain(struct candidates *candidates, enum test_kind kind, const struct block *block,
			  uint64_t address, const struct term *condition);
/* If @term is made of comparisons, adds those that made it @bits and returns true. */
bool candidates_add_parts(struct candidates *candidates, enum test_kind kind, const struct block *block,
			  const struct term *term, uint64_t bits, unsigned int size);

#endif
