/* SPDX-License-Identifier: GPL-2.0 */
/* Asks the module what specs would probe. Each write waits for RCU, so many go in one. */
#ifndef KRETSTACK_SELECT_CHECK_H
#define KRETSTACK_SELECT_CHECK_H

#include <string.h>

#include "lib/arena.h"
#include "stream/channel.h"

/* A function, or a name that waits for its module. */
struct match {
	const char *spec;		/* the same pointer for all functions of one spec */
	size_t siblings;		/* how many functions that spec has */
	char *function;
	char *module;			/* NULL in the kernel proper */
	uint64_t address;		/* 0 while waiting */
	uint64_t identity;		/* the same for aliases; 0 if unknown */
	const char *unfit;		/* why a glob skips it; otherwise NULL */
	bool exact;			/* the user named it */
	bool ambiguous;
	bool has_namesake;		/* in its own module; only a glob's answer tells */
	bool syscall;
	bool cloned;
};

static inline bool same_module(const struct match *a, const struct match *b)
{
	return !strcmp(a->module ?: "", b->module ?: "");
}

struct check {
	char *spec;
	int error;			/* a positive errno if it was refused */
	char *reason;
	struct match *matches;
	size_t count;
	bool used;			/* for the caller */
};

/* All zeroes is an empty set. */
struct checks {
	void *by_spec;			/* a tree */
	struct check **pending;
	size_t nr_pending;
	struct check *answered;		/* the last that got a match */
	struct arena texts;		/* of the matches */
};

/* Finds or adds a check. @module may be NULL and @address 0. */
struct check *checks_get(struct checks *checks, const char *module, const char *function,
			 uint64_t address);

/* Gets the answers to those that were added. Returns 0, or -1 after reporting. */
int checks_run(struct checks *checks, struct channel *channel);
void checks_free(struct checks *checks);

#endif
