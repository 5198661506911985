/* SPDX-License-Identifier: GPL-2.0 */
/* Which of the calls that failed inside a failing call made it fail. */
#ifndef KRETSTACK_ANSWER_WHY_CAUSE_H
#define KRETSTACK_ANSWER_WHY_CAUSE_H

#include "stream/model.h"

#define NO_FAILURE SIZE_MAX

/* Indexes into the failures that were searched, or NO_FAILURE. */
struct cause {
	size_t chosen;
	size_t rival;		/* the next best, which return values cannot rule out */
};

/* @failures holds those before @failures[@at], in the order in which they returned. */
struct cause cause_find(struct call *const *failures, size_t at);

/* The frames of a call's stack that lie between it and a call around it. */
struct link {
	const struct frame *unprobed;	/* innermost first */
	size_t nr_unprobed;
	const struct frame *site;	/* in the outer function; NULL if that has no frame */
	bool broken;			/* the stack ends before it reaches the outer call */
};

struct link link_between(const struct call *inner, const struct call *outer);

/* The outer function jumped away instead of calling, and so left no frame. */
static inline bool link_is_tail_call(const struct link *link)
{
	return !link->site && !link->broken;
}

#endif
