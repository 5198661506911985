/* SPDX-License-Identifier: GPL-2.0 */
/* What a failure's errno means to a program, by the manual pages. */
#ifndef KRETSTACK_ANSWER_FAILURES_SENSE_H
#define KRETSTACK_ANSWER_FAILURES_SENSE_H

#include "failures.h"

enum sense {
	SENSE_OTHER,
	SENSE_REPLY,		/* an answer to a question: not yet, no more, not of that kind */
	SENSE_ABSENT,		/* a path leads nowhere, as in every search */
	SENSE_REFUSAL,		/* it is not allowed, or there is not enough */
};

/* A call that gives up sooner has only looked whether something had come. */
#define LONG_WAIT_NS	(100 * NS_PER_MS)

/* It says that a wait has ended with nothing, by a timeout or a signal. */
bool errno_ends_wait(int32_t error);

/* The call that was trying to bind a driver, if that is what failed; or NULL. */
const struct node *failure_probe(const struct failure *failure);

enum sense failure_sense(const struct failure *failure);
/* As the program gets it. */
int32_t failure_errno(const struct failure *failure);

static inline enum purpose failure_purpose(const struct failure *failure)
{
	return syscall_purpose(*failure->call ? failure->call : NULL);
}

/* Its errno came back in the reply to a request, as with netlink. */
static inline bool failure_is_in_request(const struct failure *failure)
{
	return failure->hidden && failure_purpose(failure) == PURPOSE_REQUEST;
}

/*
 * Worth a user's notice though no program may have heard of it: the kernel has logged something,
 * or a driver has failed in a call that was to change something.
 */
bool failure_is_notable(const struct failure *failure);
/* Programs, or the kernel within itself, meet it all the time. */
bool failure_is_routine(const struct failure *failure);

#endif
