/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stands between a source and a consumer of trees. It keeps the analyser supplied with the
 * kernel's code, and has it mark the negative results that are no errnos. Live it saves the code
 * that is read, so that a recording is analysed in the same way.
 */
#ifndef KRETSTACK_CMD_ANALYSIS_PASS_H
#define KRETSTACK_CMD_ANALYSIS_PASS_H

#include "analysis/analysis.h"
#include "live/unpatch.h"
#include "run.h"

struct dictionary;

/* Set @next in a zeroed one. */
struct analysis_pass {
	struct consumer *next;
	struct analysis analysis;	/* of the running kernel, or of the first recording */
	struct dictionary *dictionary;	/* if not NULL, it is given each module that is loaded */
	/* If not NULL, it is called before the code of the modules so far is forgotten. */
	void (*module_coming)(struct consumer *next);
	const struct options *options;	/* NULL unless live */

	/* The rest is private. */
	struct consumer consumer;
	int (*choose)(struct consumer *consumer, struct session *session);
	struct unpatcher unpatcher;
	struct map analyses;		/* of recordings */
};

/* These are run_session() and run_replay() for @pass's next consumer. */
int analyse_session(struct analysis_pass *pass, const struct options *options,
		    const struct session_settings *settings,
		    int (*choose)(struct consumer *consumer, struct session *session));
int analyse_replay(struct analysis_pass *pass, const struct options *options, bool sequential);

/* For a caller that runs a session itself, before it adds any group. Returns what is to consume it. */
struct consumer *analysis_pass_join(struct analysis_pass *pass, const struct options *options,
				    struct session *session);
void analysis_pass_free(struct analysis_pass *pass);

/* The call in which the error of @event's tree began; NULL if its root did not fail. */
const struct node *origin_of_tree(struct analysis_pass *pass, const struct event *event);

/* A source takes any small negative number for an errno, so this is to be applied once more. */
struct filter filter_of_outcomes(const struct filter *filter);

#endif
