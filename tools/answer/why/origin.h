/* SPDX-License-Identifier: GPL-2.0 */
/* Follows each failing call of an entry function down to where its error began. */
#ifndef KRETSTACK_ANSWER_WHY_ORIGIN_H
#define KRETSTACK_ANSWER_WHY_ORIGIN_H

#include "lib/map.h"
#include "stream/filter.h"

/* The tags of the probes. */
enum { TAG_ENTRY, TAG_INSIDE };

struct step {
	struct call *call;
	struct call *rival;	/* failed inside it too, and could be the cause; or NULL */
};

/* Calls that failed by the same path. The steps are those of the first. */
struct origin {
	uint64_t count;
	size_t nr_steps;
	struct step steps[];	/* from where the error began up to the entry function */
};

/* The outermost failure inside calls of the entry function that succeeded. */
struct swallowed {
	const struct probe *probe;
	int32_t outcome;
	uint64_t count;
	uint64_t max_ns;
};

/* All zeroes, but for @filter, is an empty one. */
struct origins {
	const struct filter *filter;	/* which outcomes and times of the entry are asked about */
	uint64_t limit;			/* of failures, or 0 */
	uint64_t entries;		/* calls of the entry function */
	uint64_t failures;		/* of those, the ones that were answered */
	struct map open;		/* failures inside each entry that is yet to return */
	struct map answers;
	struct map swallowed;
};

/* Takes every call of the entry function, and the failures inside, in order of return. */
void origins_add(struct origins *origins, const struct call *call);

/* Answers for the failed entries inside one that never returned. */
void origins_finish(struct origins *origins);

/* These give an array to free(), that ends with NULL. Commonest first. */
struct origin **origins_sorted(const struct origins *origins);
/* Errnos before NULLs, then the longest, which is the likeliest to be a request's handler. */
struct swallowed **origins_swallowed(const struct origins *origins);

/* A pattern, to free(), that is likely to match functions which @entry calls. */
char *origin_suggest(const struct probe *entry);

void origins_free(struct origins *origins);

#endif
