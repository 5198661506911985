/* SPDX-License-Identifier: GPL-2.0 */
/* From a comparison, as the compiler made it, to a statement as the source may have it. */
#ifndef KRETSTACK_EXPLAIN_COMPARISON_H
#define KRETSTACK_EXPLAIN_COMPARISON_H

#include "quantity.h"

/* Of the low @size bytes. It held. */
struct comparison {
	enum relation relation;
	unsigned int size;
	const struct term *left;
	const struct term *right;	/* NULL for @constant */
	uint64_t constant;
};

static inline bool is_equality(enum relation relation)
{
	return relation == REL_EQUAL || relation == REL_NOT_EQUAL;
}

struct comparison comparison_of(const struct term *compare);

/* These set the operator and the sides of @statement, and return its text. */
const char *state_comparison(struct scope *scope, struct statement *statement,
			     struct comparison comparison);
/* For an equality. It returns NULL, and sets nothing, unless that is a test of bits. */
const char *state_bits(struct scope *scope, struct statement *statement,
		       const struct comparison *comparison);
/* For an order of two variables. It returns NULL unless that says that one is no power of 2. */
const char *state_power(struct scope *scope, struct statement *statement,
			const struct comparison *comparison);
/* That @left was equal to @right, or with !@equal that it was not. */
const char *state_equality(struct scope *scope, struct statement *statement, struct quantity left,
			   struct quantity right, bool equal);

#endif
