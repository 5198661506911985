/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a --where option into one function's where setting. */
#ifndef KRETSTACK_EXPR_CONDITION_H
#define KRETSTACK_EXPR_CONDITION_H

#include "access.h"
#include "stream/where.h"

/* What searches of the kernel's own enums have found. All zeroes is ready for use. */
struct constants {
	struct constant {
		bool searched;
		int found;		/* as enumerator_search() returns it */
		struct ks_value value;
	} parts[KS_MAX_COMPARISONS][NR_PARTS];
};

/* Returns the setting's value, to be freed; or NULL, and @mistake points into where->text. */
char *condition_for(const struct where *where, const struct scope *scope,
		    struct constants *constants, struct mistake *mistake);

#endif
