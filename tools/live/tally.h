/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Hides the sets from consumers and recordings: it rewrites the records of a channel
 * as if each target had been added as a spec of its own.
 */
#ifndef KRETSTACK_LIVE_TALLY_H
#define KRETSTACK_LIVE_TALLY_H

#include "select/selection.h"

/* An empty one has only @selection set. */
struct tally {
	struct selection *selection;
	bool keeps_others;		/* the stats of a spec that is in no group go on as they are */
	struct map targets;		/* by the ids of their probes */
	struct strings modules;		/* those that have been loaded while tracing */
	struct ks_rec *record;		/* of the last event that was rewritten */
	size_t record_room;

	/* The set whose stats are being given, or NULL. */
	const struct set *set;
	struct ks_rec_stats *whole;
	char *reason;
	size_t next;			/* among the selection's targets */
};

/* Takes any event. Returns whether it is to be passed on. */
bool tally_take(struct tally *tally, struct event *event);

/* Gives the next of the stats that replace those of a set, if there is one. */
bool tally_next(struct tally *tally, struct event *event);
void tally_free(struct tally *tally);

#endif
