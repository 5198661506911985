/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the command again and again in one session, and sees what each run does to the kernel. */
#ifndef KRETSTACK_ANSWER_FAIL_RIG_H
#define KRETSTACK_ANSWER_FAIL_RIG_H

#include "answer/leaks/module.h"
#include "holdings.h"
#include "places.h"
#include "probes.h"

/* What one run has shown. */
struct outcome {
	int status;			/* as a shell gives it; -1 if the command did not end */
	uint64_t duration_ns;
	uint64_t faults;		/* how many calls were made to fail */
	struct stack *failed;		/* a copy of the stack of the last step's first call, or NULL */
	struct places places;		/* from the last fault on */
	struct findings findings;
	unsigned int bound;		/* how many devices were, by any driver */
	unsigned int refused;		/* and how many probes failed */
	bool lost_calls;
};

/* All zeroes, but for the first part, is a new one. */
struct rig {
	struct subject subject;
	struct child_settings command;
	uint64_t timeout_ns;

	struct session *session;
	struct source *source;
	struct ledger ledger;
	struct module_leaks leaks;
	struct fail_probes probes;
	struct holdings holdings;
	struct map reached;		/* the identities of the sites whose calls were made, in any run */
	struct map usual;		/* the keys of the findings that come with no fault too */
	bool is_resident;		/* the module stays loaded from one run to the next */
	bool has_stopped;		/* by a signal or a failure */

	/* Of the run that is going on. */
	struct outcome *outcome;
	size_t nr_steps;
	int log;
};

/* Adds the groups for rig->subject.module. Returns 0 or -1. */
int rig_choose(struct rig *rig, struct session *session);

/*
 * Runs the command with the @steps of a "fault", which have spaces between them and may be "". Afterwards
 * it unloads a module that is not resident. Returns false, and no outcome to free, if the rig has stopped.
 */
bool rig_run(struct rig *rig, const char *steps, bool is_quiet, struct outcome *outcome);

/* The first run, with no fault. It learns what is usual. */
bool rig_run_plain(struct rig *rig, struct outcome *outcome);

void outcome_free(struct outcome *outcome);
void rig_free(struct rig *rig);

/* For rig.c: from events.c and remains.c. */
void rig_take_event(struct rig *rig, const struct event *event);
void rig_list_remains(struct rig *rig, struct findings *findings);

#endif
