/* SPDX-License-Identifier: GPL-2.0 */
/* Joins kernel and user stacks into stacks like any other, each with a record and an id. */
#ifndef KRETSTACK_USER_JOIN_H
#define KRETSTACK_USER_JOIN_H

#include "stream/decoder.h"
#include "unwind.h"

#define JOINER_CACHE_BITS 11

/*
 * All zeroes is an empty one. A wide run has tens of thousands of pairs of stacks, so it keeps
 * only their ids, and the stacks of those that were used last.
 */
struct joiner {
	struct map users;		/* the user stacks, by their hash */
	struct map ids;			/* by pair: the kernel stack's id and the user stack's */
	struct {
		uint64_t pair;
		struct stack *stack;
	} cache[1 << JOINER_CACHE_BITS];
	struct decoder decoder;		/* owns the names */
	uint64_t record[KS_RECORD_MAX / sizeof(uint64_t)];
};

/* It is valid until the next join. */
struct join {
	struct stack *stack;		/* so its own id is 0 */
	uint32_t id;			/* for the call's record */
	bool built;			/* it has just been made, and has no source lines yet */
	const struct ks_rec *record;	/* if it is new: this must come before the call */
};

struct join join_stacks(struct joiner *joiner, const struct stack *kernel,
			const struct user_stack *user);
void joiner_free(struct joiner *joiner);

#endif
