/* SPDX-License-Identifier: GPL-2.0 */
/* One run with a fault: what is to fail, and what came of it. */
#ifndef KRETSTACK_ANSWER_FAIL_TRIAL_H
#define KRETSTACK_ANSWER_FAIL_TRIAL_H

#include "findings.h"

enum trial_state {
	TRIAL_WAITING,
	TRIAL_BEGUN,		/* a journal has no word of its end */
	TRIAL_MISSED,		/* the command did not make the call again */
	TRIAL_DONE,
};

struct trial {
	char *id;		/* those of its places, with dots between */
	char *steps;		/* for the command "fault" */
	struct stack *stack;	/* of its last fault; a copy */
	bool is_direct;

	enum trial_state state;
	int status;		/* the command's; -1 if it did not end */
	uint64_t faults;	/* how many calls failed */
	struct findings findings;	/* those that no earlier trial has had */
	struct strings same_as;	/* the ids of the earlier trials whose findings it has too */
	char *doubt;		/* why it may have a finding that is not listed, or NULL */
};

/* All zeroes is none. */
struct trials {
	struct trial **items;
	size_t count;
	struct map by_id;
	struct map by_finding;	/* the first to have each, by finding_key() */
};

/* Takes the strings and the stack of @trial, which it frees if that id is there already. Returns the one in the list. */
struct trial *trials_add(struct trials *trials, struct trial trial);
struct trial *trials_find(const struct trials *trials, const char *id);
void trials_free(struct trials *trials);

static inline const char *trial_function(const struct trial *trial)
{
	return trial->stack->nr_frames ? trial->stack->frames[0].function ?: "?" : "?";
}

static inline bool trial_shows_bug(const struct trial *trial)
{
	return trial->findings.count || trial->same_as.count;
}

/* An allocation below a helper may not come again, as when the kernel has cached the object. */
static inline bool trial_is_unsure(const struct trial *trial)
{
	return !trial_shows_bug(trial) && (trial->doubt || (trial->state == TRIAL_MISSED && trial->is_direct));
}

#endif
