/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the member of a struct that lies at an offset: the reverse of expr/members.h. */
#ifndef KRETSTACK_EXPLAIN_LAYOUT_H
#define KRETSTACK_EXPLAIN_LAYOUT_H

#include "dictionary.h"

#define MEMBER_PATH_SIZE 128

/* Which bits of an object the code used. */
struct extent {
	uint64_t bit;
	unsigned int width;		/* 0 if it only took the address */
	bool whole;			/* it used them as a number, and not through a mask */
	/* If not 0, it added so many bytes for each step of the array index that is called @index. */
	uint64_t stride;
	const char *index;
};

struct part {
	char path[MEMBER_PATH_SIZE];	/* such as ".f_path.dentry" or "[fd]"; "" for the object */
	struct btf_ref type;
	uint64_t bit;			/* in the object */
	unsigned int width;
	bool in_doubt;			/* it is the first of a union's members that fit */
};

/*
 * Finds the number or pointer in @object that has all of @extent or, for an address, the largest
 * member that starts there. Returns false if there is none.
 */
bool layout_find(struct btf_ref object, const struct extent *extent, struct part *part);

/* In bytes; 0 if it has none. */
uint64_t layout_size(struct btf_ref type);

#endif
