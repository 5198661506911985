/* SPDX-License-Identifier: GPL-2.0 */
/* Strings that are kept once each, however many stacks or prototypes have them. */
#ifndef KRETSTACK_LIB_NAMES_H
#define KRETSTACK_LIB_NAMES_H

#include <stdbool.h>

#include "arena.h"
#include "map.h"

/* All zeroes is an empty one. */
struct names {
	struct map by_hash;
	struct arena texts;
};

/* Equal strings give one pointer, which lasts until names_free(). NULL gives NULL. */
const char *names_intern(struct names *names, const char *string);
/* The same for the first @length bytes, of which none is NUL. */
const char *names_intern_part(struct names *names, const char *bytes, size_t length);
bool names_have(const struct names *names, const char *string);
void names_free(struct names *names);

uint64_t names_hash(const char *bytes, size_t length);

#endif
