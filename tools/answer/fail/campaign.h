/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses the trials, runs them, and folds what they show into one finding for each bug. */
#ifndef KRETSTACK_ANSWER_FAIL_CAMPAIGN_H
#define KRETSTACK_ANSWER_FAIL_CAMPAIGN_H

#include "journal.h"
#include "rig.h"
#include "settings.h"

/* All zeroes, but for the first part, is a new one. */
struct campaign {
	struct rig rig;
	struct campaign_settings settings;
	/* Is given each trial that has run, in this boot or in an earlier one. */
	void (*report)(struct campaign *campaign, struct trial *trial);

	struct journal journal;
	struct trials trials;
	struct outcome plain;		/* the run with no fault */
	struct map groups;		/* of the places that have trials */
	const struct trial *last_fault;	/* the last whose call has failed in this boot, or NULL */
	size_t started;			/* in this boot */
	struct strings doubts;		/* about the whole */
};

/* These return 0, or -1 after reporting a failure. */
int campaign_run_module(struct campaign *campaign);
/* @result is that of a step of the command "fault". */
int campaign_run_function(struct campaign *campaign, const char *function, const char *result);

void campaign_free(struct campaign *campaign);

/* For campaign.c, from verdicts.c: gives @trial what is new among the findings of @outcome. */
void campaign_judge(struct campaign *campaign, struct trial *trial, struct outcome *outcome);

#endif
