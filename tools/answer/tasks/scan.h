/* SPDX-License-Identifier: GPL-2.0 */
/* The tasks that are off their CPUs now, with their kernel stacks. It needs no probe. */
#ifndef KRETSTACK_ANSWER_TASKS_SCAN_H
#define KRETSTACK_ANSWER_TASKS_SCAN_H

#include "clocks.h"
#include "stream/filter.h"

struct sleeper {
	struct task task;	/* its CPU is the one that it last ran on */
	char state;		/* as ps shows it */
	char *text;		/* of the stack, as the kernel gave it */
	struct stack *stack;
	uint64_t ran_ns;	/* on its CPU's clock; 0 if unknown */
	uint64_t blocked_ns;	/* or TIME_UNKNOWN */
};

/* All zeroes, but for the first three, is a new one. */
struct scan {
	const struct filter *filter;	/* only its choice of tasks applies */
	const char *states;		/* letters, or NULL for any */
	bool (*keeps)(const struct sleeper *sleeper);	/* NULL keeps all */
	struct sleeper *sleepers;
	size_t count;
	struct map stuck;		/* processes whose stacks could not be waited for */
};

/* Replaces the sleepers. Returns 0, or -1 after reporting. */
int scan_tasks(struct scan *scan);
void scan_free(struct scan *scan);

#endif
