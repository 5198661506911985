/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which of a process's failures it ended of. There are two kinds of evidence: that it printed
 * something of the failure, and that it did nothing more afterwards. docs/endings.md has the rules.
 */
#ifndef KRETSTACK_ANSWER_ENDING_TIES_H
#define KRETSTACK_ANSWER_ENDING_TIES_H

#include "history.h"

struct tied {
	enum tie tie;			/* with TIE_NONE, the rest is zeroes */
	struct failure *failure;
	uint64_t time_ns;		/* of the evidence */
	bool visible;			/* the user has seen a complaint of it */
	const char *doubt;		/* NULL if it is sure; else what follows the process's name */
};

/* For failures->counted(). */
void ties_add_attempt(struct history *history, struct failure *failure, const struct tree *tree);

/* The parts of a line that ties_hear() could use, to be freed. */
char *ties_evidence(struct history *history, const struct process *process, const char *line);
void ties_hear(struct history *history, struct process *process, const char *line, uint64_t time_ns,
	       bool visible);

/* For a process that has ended. */
struct tied ties_find(const struct history *history, const struct process *process);

#endif
