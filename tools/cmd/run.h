/* SPDX-License-Identifier: GPL-2.0 */
/* Joins a source, the output and a consumer. Each returns what a command's run() does. */
#ifndef KRETSTACK_CMD_RUN_H
#define KRETSTACK_CMD_RUN_H

#include "answer/tree/print.h"
#include "command.h"
#include "format/consumer.h"
#include "live/readers.h"

/* For an answer, a stack that is cut at the most frames is better than a missed call. */
static inline const char *answer_depth(const struct options *options)
{
	return options->probe.depth == DEPTH_FULL ? "depth=127" : "";
}

/*
 * Traces live. @settings is options->session, or a copy with changes. @choose adds the
 * groups and returns -1 on failure; if it is NULL, the operands are the one group. With
 * options->has_record, all that @consumer sees is also saved.
 */
int run_session(const struct options *options, const struct session_settings *settings,
		int (*choose)(struct consumer *consumer, struct session *session),
		struct consumer *consumer);

/* Reads recordings. For @sequential, see struct replay_settings. */
int run_replay(const struct options *options, const struct strings *paths, bool sequential,
	       struct consumer *consumer);

/* In KB, for all trees together if --tree-size is given; otherwise 0. */
uint32_t memory_for_trees(const struct options *options);

/* The groups of tree, and of record with trees. Returns -1 on failure. */
int choose_whole_trees(const struct options *options, struct session *session);

/* report --view inflight */
int inflight_report(const struct options *options);
/* report --view why */
int why_report(const struct options *options);

struct analysis_pass;

/* The consumer that prints each call, for trace, tree, read and report. */
struct printer {
	struct consumer consumer;
	const struct filter *filter;	/* NULL if the source has applied it */
	uint64_t limit;
	bool recorded;			/* the source is a recording, and is read past the limit */
	struct analysis_pass *trees;	/* the pass that it follows; NULL to show only roots */
	bool wants_trees;		/* so a call without one is worth a word */
	struct tree_view view;
	uint64_t treeless;
	uint64_t cut;
	uint64_t kept;
	uint64_t rejected;

	bool may_feed_back;		/* the user has not chosen the processes */
	struct readers readers;
	uint64_t fed_back;		/* their calls */
	struct task reader;		/* the task of the first */
};

struct printer printer_new(const struct options *options);

#endif
