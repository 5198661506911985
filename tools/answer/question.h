/* SPDX-License-Identifier: GPL-2.0 */
/* The course that why, leaks and inflight have in common. */
#ifndef KRETSTACK_QUESTION_H
#define KRETSTACK_QUESTION_H

#include "format/output.h"
#include "live/session.h"

/* Embed it in the command's own state. */
struct question {
	/* Adds the groups to the session. Returns 0 or -1. */
	int (*choose)(struct question *question);
	/* Returns 0 or -1. */
	int (*take)(struct question *question, struct event *event);
	/* After the last event, while probes and stacks still live. It may be NULL. */
	void (*answer)(struct question *question);

	const struct options *options;
	struct session *session;
	struct output out;
	bool json;
};

/* Returns what a command's run() does. */
int question_run(struct question *question, const struct options *options);

/* "depth=127" unless --depth says otherwise: an answer with a cut stack beats none. */
const char *question_depth(const struct options *options);

#endif
