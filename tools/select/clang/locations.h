/* SPDX-License-Identifier: GPL-2.0 */
/* What Clang's DWARF shows of the way in which a function is called. */
#ifndef KRETSTACK_SELECT_CLANG_LOCATIONS_H
#define KRETSTACK_SELECT_CLANG_LOCATIONS_H

#include "lines/image.h"

struct locations {
	unsigned int in_place;		/* so many arguments, from the first, are where the ABI says */
	bool some_absent;		/* an argument is nowhere at the entry */
	bool unchanged;			/* Clang says that it dropped nothing */
};

/* @hidden arguments come before the declared ones. Returns false if DWARF lacks the function. */
bool locations_find(struct image *image, const char *symbol, unsigned int hidden,
		    struct locations *locations);

#endif
