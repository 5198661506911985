/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the functions that BTF lists under another compilation unit than their code is in. */
#ifndef KRETSTACK_SELECT_BTF_ORDER_H
#define KRETSTACK_SELECT_BTF_ORDER_H

#include "btf_index.h"
#include "symbols.h"

/*
 * @symbols are in the order of kallsyms or of a symbol table, and only those of
 * @module count. Returns a flag for each of the index's entries, to be freed.
 */
bool *btf_find_misplaced(const struct btf_index *index, const struct symbols *symbols,
			 const char *module);

/* Later versions of pahole sort by name, and leave out the names that are in doubt. */
bool btf_is_sorted(const struct btf_index *index);

#endif
