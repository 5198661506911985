/* SPDX-License-Identifier: GPL-2.0 */
/* Tests of some bits of a value, whichever way the compiler got at them. */
#ifndef KRETSTACK_EXPLAIN_MASK_H
#define KRETSTACK_EXPLAIN_MASK_H

#include "analysis/term.h"

/* (term & mask) == wanted */
struct masked {
	const struct term *term;
	uint64_t mask;
	uint64_t wanted;

	/* What masked_reduce() has passed through. */
	int shift;			/* the mask has moved this far to the left */
	bool selects;			/* an AND or a shift */
	bool altered;			/* what sets or flips bits */
};

/* Makes it the same test of as simple a term as it can. The mask does not become 0. */
void masked_reduce(struct masked *masked);

#endif
