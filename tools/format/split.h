/* SPDX-License-Identifier: GPL-2.0 */
/* The values by which --by tells totals apart. */
#ifndef KRETSTACK_FORMAT_SPLIT_H
#define KRETSTACK_FORMAT_SPLIT_H

#include "lib/map.h"
#include "lib/util.h"
#include "stream/model.h"

struct label {
	const char *name;
	char *text;			/* as the text format prints it, so with escapes */
	char *plain;			/* a string's own bytes; otherwise the same */
	char *json;			/* an object like those in "args" */
};

struct split {
	uint64_t identity;
	size_t count;
	struct label labels[];
};

/*
 * Gives @call's values of @by, or NULL if @by is NULL or empty. Equal ones are one
 * object, which belongs to @splits and refers to @by.
 */
const struct split *split_of(struct map *splits, const struct strings *by, const struct call *call);
/* The same, but it returns false if it would have to add one. */
bool split_find(const struct map *splits, const struct strings *by, const struct call *call,
		const struct split **split);
void splits_free(struct map *splits);

/* Either may be NULL. */
int split_compare(const struct split *a, const struct split *b);

static inline size_t split_size(const struct split *split)
{
	return split ? split->count : 0;
}

#endif
