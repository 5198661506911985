/* SPDX-License-Identifier: GPL-2.0 */
/* Strings that are kept once each, however many stacks have them. */
#ifndef KRETSTACK_LIB_NAMES_H
#define KRETSTACK_LIB_NAMES_H

#include "map.h"

/* All zeroes is an empty one. */
struct names {
	struct map by_hash;
};

/* Equal strings give one pointer, which lasts until names_free(). NULL gives NULL. */
const char *names_intern(struct names *names, const char *string);
/* The same for the first @length bytes, of which none is NUL. */
const char *names_intern_part(struct names *names, const char *bytes, size_t length);
void names_free(struct names *names);

#endif
