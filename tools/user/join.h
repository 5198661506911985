/* SPDX-License-Identifier: GPL-2.0 */
/* Joins kernel and user stacks into stacks like any other, each with a record and an id. */
#ifndef KRETSTACK_USER_JOIN_H
#define KRETSTACK_USER_JOIN_H

#include "stream/decoder.h"
#include "unwind.h"

/* All zeroes is an empty one. */
struct joiner {
	struct map by_hash;
	struct decoder decoder;		/* owns the stacks */
	uint64_t record[KS_RECORD_MAX / sizeof(uint64_t)];
};

/*
 * Sets event->stack to the joined stack. If that is new, it returns true, and @event is
 * the EVENT_STACK that must come before any call that has it.
 */
bool join_stacks(struct joiner *joiner, const struct stack *kernel, const struct user_stack *user,
		 struct event *event);
void joiner_free(struct joiner *joiner);

#endif
