/* SPDX-License-Identifier: GPL-2.0 */
/* Rewrites DWARF's types as BTF, so that one search for members serves both. */
#ifndef KRETSTACK_EXPLAIN_DWARF_TYPES_H
#define KRETSTACK_EXPLAIN_DWARF_TYPES_H

#include <elfutils/libdw.h>

#include "dictionary.h"
#include "lib/map.h"

/* All zeroes is an empty one. */
struct dwarf_types {
	struct btf *btf;
	struct map ids;		/* by the address of a DIE */
	bool failed;
};

/* Adds @type and all that it leads to. That may move the types and names that are there. */
struct btf_ref dwarf_types_add(struct dwarf_types *types, Dwarf_Die *type);
void dwarf_types_free(struct dwarf_types *types);

#endif
