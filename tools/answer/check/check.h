/* SPDX-License-Identifier: GPL-2.0 */
/* Which test sent a call down its failing path, from the jumps that branches= has recorded. */
#ifndef KRETSTACK_ANSWER_CHECK_CHECK_H
#define KRETSTACK_ANSWER_CHECK_CHECK_H

#include "stream/tree.h"

enum check_kind {
	/* These two have no place. */
	CHECK_UNPROBED,		/* the function's jumps could not be probed */
	CHECK_LOST,		/* the jumps that were seen do not lead to its return */

	CHECK_JUMP,		/* the conditional jump that decided */
	CHECK_NO_JUMP,		/* a comparison that decided with a cmov or with arithmetic */
	CHECK_CALL,		/* a call whose result was returned without a test */
	CHECK_LOAD,		/* likewise, where it was read from memory */
	CHECK_ALWAYS,		/* the return of a function that could give nothing else */
};

/* Where the value that a call returned came from. */
enum check_source {
	SOURCE_UNKNOWN,
	SOURCE_ITSELF,		/* a constant in its code */
	SOURCE_CALL,
	SOURCE_MEMORY,		/* or an argument */
};

struct check_result {
	enum check_kind kind;
	enum check_source source;
	uint64_t address;
	const struct node *passed_up;	/* with SOURCE_CALL, that call if it was traced */
	const struct node *tested;	/* the traced call whose result the test looked at */
};

void check_find(const struct node *call, struct check_result *check);

/* @call's whole stack, with the check's place as frame 0, for stack_free(); or NULL. */
struct stack *check_stack(const struct node *call, const struct check_result *check);

#endif
