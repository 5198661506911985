/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Gives failures their tests and obstacles. That is put off until the end, when it is known which few are to
 * be shown or saved.
 */
#ifndef KRETSTACK_ANSWER_WHY_EXPLAINER_H
#define KRETSTACK_ANSWER_WHY_EXPLAINER_H

#include "answer/ending/history.h"
#include "facts.h"

struct explainer {
	struct analysis *analysis;
	struct dictionary *dictionary;	/* NULL for a recording */
	struct sysctls *sysctls;	/* likewise */
	struct objects *objects;	/* likewise */
	int start_log;			/* from kmsg_open() as the run began, or -1 */
	uint64_t first_log_record;	/* as in struct inquiry; 0 until it is needed */
	unsigned int nr_holder_searches;
	struct facts facts;		/* of a recording */
};

/* For what cannot wait: call it when @failure has got its first call, by @process. */
void explainer_look_now(struct explainer *explainer, struct failure *failure, const struct process *process);

/* Call it once for each failure, after the source's last event. */
void explainer_explain(struct explainer *explainer, struct failure *failure);

/* For when a module comes, perhaps to the place of one that the kept failures ran in. */
void explainer_module_coming(struct explainer *explainer, struct failures *failures);

#endif
