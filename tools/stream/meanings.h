/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's types that are shown as what they mean, and the members that say so.
 * Argument N's are saved in this order as fields that are all called "$N.TYPE", so
 * recordings depend on a row as it is: a row can only grow.
 */
#ifndef KRETSTACK_STREAM_MEANINGS_H
#define KRETSTACK_STREAM_MEANINGS_H

#include "datum.h"

#define MEANING_PARTS_MAX 7

struct meaning {
	const char *type;		/* a struct's name */
	/* As they follow the pointer's name. Those after one that a kernel lacks are left out. */
	const char *parts[MEANING_PARTS_MAX];
	/* Returns false if the parts mean nothing. Without it the first part is the meaning. */
	bool (*describe)(const struct datum *parts, size_t count, struct datum *result);
	const char *fetch_type;		/* for a row whose part is the whole struct */
	bool only_const;		/* any other is likely to be for a result, and not yet filled */
};

#define NR_MEANINGS 11
extern const struct meaning meanings[NR_MEANINGS];

/* @type needs no NUL. Returns NULL if it has no row. */
const struct meaning *meaning_find(const char *type, size_t length);

/* Returns false if the @length bytes of a struct sockaddr are of no family that it knows. */
bool describe_sockaddr(const char *bytes, size_t length, struct datum *result);

#endif
