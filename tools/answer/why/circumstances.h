/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is known of a run besides the module's stream. Each fact comes as a key and a text, both
 * live and from a recording, so that the two give one answer. docs/recording.md lists them.
 */
#ifndef KRETSTACK_ANSWER_WHY_CIRCUMSTANCES_H
#define KRETSTACK_ANSWER_WHY_CIRCUMSTANCES_H

#include "answer/ending/ending.h"
#include "answer/failures/scan.h"

struct circumstances {
	struct scanner *scanner;
	struct history *history;

	struct strings words;		/* of the COMMAND; none if there was none */
	int status;			/* its own, as a shell gives it; or NO_STATUS */
	struct map revealed;		/* see withhold.h */
	struct strings log;		/* see kernel_log.h */
};

/* Ignores a fact of any other kind. */
void circumstances_learn(struct circumstances *circumstances, const char *key, const char *text);
void circumstances_free(struct circumstances *circumstances);

#endif
