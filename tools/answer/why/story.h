/* SPDX-License-Identifier: GPL-2.0 */
/* An ending in words, which both text and JSON give. Its strings are raw, and need escaping. */
#ifndef KRETSTACK_ANSWER_WHY_STORY_H
#define KRETSTACK_ANSWER_WHY_STORY_H

#include "answer/ending/ending.h"

struct story {
	const struct ending *ending;
	/* What happened. NULL if the failure says it all; otherwise that follows, if there is one. */
	char *headline;
	char *course;			/* what the processes did from then on; or NULL */
	char *doubt;			/* why the cause is only probable; or NULL */
	struct obstacles obstacles;	/* beside those of the failure */
	const struct strings *log;	/* what the kernel has logged of the process */
	const struct blockers *blockers;	/* what a stuck command waited for; or NULL */
	struct stack *stack;		/* of the sender or the wait, if there is no failure; or NULL */
};

void story_tell(struct story *story, const struct ending *ending, const struct history *history,
		const struct strings *log);
void story_free(struct story *story);

#endif
