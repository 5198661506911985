/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the functions for which BTF has the prototype of another, inlined, of the same name. */
#ifndef KRETSTACK_SELECT_NAMESAKES_H
#define KRETSTACK_SELECT_NAMESAKES_H

#include "match.h"
#include "types.h"

/* @among is how many functions will be asked about, which decides what is worth reading. */
bool has_inlined_namesake(struct catalog *catalog, struct types *types, const struct match *match,
			  size_t among);

#endif
