/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the functions for which BTF has the prototype of another, inlined, of the same name. */
#ifndef KRETSTACK_SELECT_NAMESAKES_H
#define KRETSTACK_SELECT_NAMESAKES_H

#include "match.h"
#include "types.h"

/* For the matches of one search. It starts with only the first two set. */
struct namesakes {
	const struct search *search;
	struct types *types;
	struct map placed;		/* the matches, by their entries in BTF's index */
	size_t questions;		/* how often the module has been asked */
};

bool has_inlined_namesake(struct namesakes *namesakes, const struct match *match);
void namesakes_free(struct namesakes *namesakes);

#endif
