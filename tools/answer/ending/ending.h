/* SPDX-License-Identifier: GPL-2.0 */
/* How a command ended, and from there back to the process, the signal or the failure behind it. */
#ifndef KRETSTACK_ANSWER_ENDING_ENDING_H
#define KRETSTACK_ANSWER_ENDING_ENDING_H

#include "ties.h"
#include "waits.h"

#define MAX_TRAIL 32

enum ending_kind {
	ENDING_SUCCESS,
	ENDING_STATUS,			/* a process exited with a status of its own choice */
	ENDING_SIGNAL,			/* one was killed, or exited because it had caught a signal */
	ENDING_SECCOMP,			/* seccomp killed one */
	ENDING_STUCK,			/* one had not ended when somebody stopped waiting */
	NR_ENDING_KINDS,
};

enum certainty { CAUSE_UNKNOWN, CAUSE_PROBABLE, CAUSE_SURE };

/* It points into a history. What does not apply is NULL. */
struct ending {
	enum ending_kind kind;
	enum certainty certainty;
	/* The process at which the trail ends, then those that its status went through. */
	const struct process *trail[MAX_TRAIL];
	size_t nr_trail;

	struct failure *failure;
	enum tie tie;
	const struct signal_sent *signal;	/* the one that ended it, or that ended the wait */
	struct wait wait;			/* the call that it was in then */

	/* With CAUSE_PROBABLE: who may have had another reason, and words that follow its name. */
	const struct process *doubter;
	const char *doubt;
};

static inline const struct process *ending_process(const struct ending *ending)
{
	return ending->trail[0];
}

/* As a shell gives it. */
int process_status(const struct process *process);
/* Whether a process sent itself @signal, as raise() does. */
bool signal_is_raised(const struct signal_sent *signal, const struct process *process);

/*
 * Call it after the last event, for a history that has a top. @status is the command's as a shell
 * gives it, or NO_STATUS; it counts only if the end was not seen.
 */
struct ending ending_find(struct history *history, int status);

#endif
