/* SPDX-License-Identifier: GPL-2.0 */
/* A --where option: parsed without any types, and applied to calls that were saved. */
#ifndef KRETSTACK_STREAM_WHERE_H
#define KRETSTACK_STREAM_WHERE_H

#include "expression.h"
#include "model.h"

#include <parse/condition.h>

enum part_kind {
	PART_NUMBER,		/* also a side or mask that was left out */
	PART_STRING,
	PART_NAME,		/* an expression, or an enumerator */
};

struct where_part {
	enum part_kind kind;
	const char *at;			/* in the condition's text */
	size_t length;			/* there; 0 if it was left out */
	char *text;			/* a name, or a string without its quotes and escapes */
	struct ks_value number;
};

enum { PART_LEFT, PART_MASK, PART_RIGHT, NR_PARTS };

struct where {
	char *text;
	struct ks_condition condition;
	struct where_part parts[KS_MAX_COMPARISONS][NR_PARTS];

	/* What where_keeps() has met. */
	uint64_t tested;
	uint64_t untested;		/* calls that lack a value */
	struct mistake lack;		/* the first of them */
};

/* Returns NULL after filling in @mistake, which then points into @text. */
struct where *where_parse(const char *text, struct mistake *mistake);
void where_free(struct where *where);
bool where_uses_result(const struct where *where);

/* A call that lacks one of the values is not kept. */
bool where_keeps(struct where *where, const struct call *call);
/* Tells of such calls. Returns -1 if there were no others. */
int where_finish(struct where *where);

/* Finds the value of an enumerator of @parameter, which may be NULL. */
bool enumerator_find(const struct parameter *parameter, const char *name, struct ks_value *value);
/* As in C, an unsigned value of @type equals -1 if all its bits are set. */
struct ks_value constant_for(struct ks_value constant, enum ks_operator op, enum ks_type type);

#endif
