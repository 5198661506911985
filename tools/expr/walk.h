/* SPDX-License-Identifier: GPL-2.0 */
/* Follows an expression's steps through BTF's types, and notes the offsets on the way. */
#ifndef KRETSTACK_EXPR_WALK_H
#define KRETSTACK_EXPR_WALK_H

#include "access.h"
#include "members.h"

struct walk {
	const struct btf *btf;
	struct map *composites;		/* the scope's */
	struct access *access;		/* its last offset is not set until the walk has ended */
	struct member place;		/* after the last hop; with none, in the register */
	unsigned int pointers;		/* further levels above its type, for which BTF has none */
	bool is_name;			/* the last member is called so */
	struct mistake *mistake;
	const char *blame;		/* for steps that the user did not write; or NULL */
};

/* These return 0 or -1. Beside a user's steps, the first takes "@TYPE:MEMBER" for container_of(). */
int walk_steps(struct walk *walk, const char *steps);
/* Gives the access its type. A mistake is at @expression. */
int walk_end(struct walk *walk, enum wish wish, const char *expression);

/* The meaning of the struct that the walk has reached a pointer to, or NULL. */
const struct meaning *walk_meaning(const struct walk *walk);
/* Ends the walk with the whole of what its pointer leads to, as the fetch type @type. */
int walk_end_as(struct walk *walk, const char *type, unsigned int size, const char *expression);

#endif
