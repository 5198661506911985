/* SPDX-License-Identifier: GPL-2.0 */
/* The call that a command was stuck in. */
#ifndef KRETSTACK_ANSWER_ENDING_WAITS_H
#define KRETSTACK_ANSWER_ENDING_WAITS_H

#include "history.h"

struct wait {
	const struct process *process;
	const struct call *call;	/* NULL if it was in none */
	uint64_t duration_ns;		/* by then */
	const struct node *node;	/* the innermost call that it slept in, if it has returned since */
	const struct stack *stack;	/* or else its stack, if that could be read */
};

/* That of @top at @time_ns or, @with_descendants, of the one among them that the others wait for. */
struct wait wait_find(const struct history *history, const struct process *top, uint64_t time_ns,
		      bool with_descendants);

/* Where it slept, for stack_free(); or NULL. */
struct stack *wait_stack(const struct wait *wait);

#endif
