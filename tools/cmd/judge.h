/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stands between a source and a consumer of trees. It marks the negative results that are no
 * errnos, and keeps the kernel's code for that: live it saves what it reads, so that a
 * recording is judged the same way.
 */
#ifndef KRETSTACK_CMD_JUDGE_H
#define KRETSTACK_CMD_JUDGE_H

#include "analysis/analysis.h"
#include "run.h"

/* Set @next in a zeroed one. */
struct judge {
	struct consumer *next;
	struct analysis analysis;		/* of the running kernel, or of the first recording */

	/* The rest is private. */
	struct consumer consumer;
	int (*choose)(struct consumer *consumer, struct session *session);	/* NULL unless live */
	struct map analyses;	/* of recordings */
};

/* These are run_session() and run_replay() for @judge's next consumer. */
int judge_session(struct judge *judge, const struct options *options,
		  const struct session_settings *settings,
		  int (*choose)(struct consumer *consumer, struct session *session));
int judge_replay(struct judge *judge, const struct options *options, bool sequential);
void judge_free(struct judge *judge);

/* In KB, for all trees together if --tree-size is given; otherwise 0. */
uint32_t memory_for_trees(const struct options *options);

/* A source takes any small negative number for an errno, so this is to be applied once more. */
struct filter filter_of_outcomes(const struct filter *filter);

#endif
