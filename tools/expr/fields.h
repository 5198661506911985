/* SPDX-License-Identifier: GPL-2.0 */
/* Builds one function's fetch setting. */
#ifndef KRETSTACK_EXPR_FIELDS_H
#define KRETSTACK_EXPR_FIELDS_H

#include "access.h"

/* The room that a string takes in a stash. */
#define STRING_ROOM 260
/* What the meanings of one function's arguments may take of it. */
#define MEANINGS_ROOM (4 * STRING_ROOM)

/* All zeroes is an empty one. */
struct fields {
	char text[KS_FIELDS_LEN];
	size_t length;
	unsigned int count;
	size_t room;			/* in a stash, with whatever else the caller has counted */
};

/* The parts of each meaning, for a struct of the kernel's own. All zeroes is ready for use. */
struct known_meanings {
	struct known_meaning {
		uint32_t type_id;	/* of the pointer; 0 until it is known */
		size_t count;
		struct access parts[MEANING_PARTS_MAX];
	} rows[NR_MEANINGS][2];		/* the second is for a pointer to const */
};

/* Returns false, and adds nothing, if the module could not take one more. */
bool fields_add(struct fields *fields, const char *name, const struct access *access);

/* Adds what the function's arguments mean, as far as there is room. */
void fields_add_meanings(struct fields *fields, const struct scope *scope,
			 struct known_meanings *known);

/* Whether fields_add_meanings() could add any. */
bool has_meanings(const struct prototype *prototype);

#endif
