/* SPDX-License-Identifier: GPL-2.0 */
/* The variables that are in scope at an instruction, and where they are kept there. */
#ifndef KRETSTACK_LINES_VARIABLES_H
#define KRETSTACK_LINES_VARIABLES_H

#include "image.h"

enum storage {
	NO_STORAGE,		/* it is gone, is in pieces, or takes more to compute */
	IN_REGISTER,
	FROM_REGISTER,		/* nowhere, but its value is the register's plus @offset */
	AT_REGISTER,		/* in memory, at @offset from the register's value */
	AT_FRAME,		/* the same, from the stack pointer as it was before the call */
};

struct variable {
	const void *identity;	/* the same at each place */
	const char *name;
	Dwarf_Die type;
	enum storage storage;
	unsigned int reg;	/* its DWARF number */
	int64_t offset;
	bool in_header;		/* of a function that was inlined from one */
};

/*
 * The innermost come first. One from a header that hides a namesake is left out. The array is to
 * be freed; its names are the image's.
 */
struct variable *place_variables(const struct place *place, size_t *count);

/* The type of the global or static variable that is called @name there. */
bool place_global(const struct place *place, const char *name, Dwarf_Die *type);

#endif
