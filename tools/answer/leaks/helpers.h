/* SPDX-License-Identifier: GPL-2.0 */
/* Probes a module's helpers, which are all the functions that it imports. */
#ifndef KRETSTACK_ANSWER_LEAKS_HELPERS_H
#define KRETSTACK_ANSWER_LEAKS_HELPERS_H

#include "live/arm.h"
#include "watch.h"

/* All zeroes, but for the first part, is a new one. */
struct helpers {
	struct module_watch *watch;
	const struct arming *arming;
	/* If set, it is given the imports too. */
	void (*also)(void *owner, struct channel *channel, const struct symbols *imports);
	void *owner;

	struct strings probed;		/* as MODULE:FUNCTION */
	unsigned int batches;
};

/*
 * Probes those that are not probed yet, of the module's file at @path; or, if that is NULL, of
 * the module that is being loaded. A failure is reported. It costs no right answer, as what a
 * helper with no probe allocates has an unknown owner.
 */
void helpers_probe(struct helpers *helpers, const char *path);
void helpers_free(struct helpers *helpers);

bool is_spec_of_helpers(const char *spec);

#endif
