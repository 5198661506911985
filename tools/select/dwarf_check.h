/* SPDX-License-Identifier: GPL-2.0 */
/* Compares a prototype in BTF with what DWARF says of the code that the symbol names. */
#ifndef KRETSTACK_SELECT_DWARF_CHECK_H
#define KRETSTACK_SELECT_DWARF_CHECK_H

#include "btf_index.h"
#include "lines/image.h"

enum dwarf_verdict {
	DWARF_UNKNOWN,		/* not one function of that name, or not one written in C */
	DWARF_AGREES,
	DWARF_DIFFERS,
};

enum dwarf_verdict dwarf_check(struct image *image, const struct btf *btf,
			       const struct btf_entry *function);

#endif
