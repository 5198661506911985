/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The grammar of a condition, without the meaning of its words. The module's words
 * are fetches and the tool's are C expressions, so the tool is built with this too.
 *
 *	condition:	all { "||" all }
 *	all:		term { "&&" term }
 *	term:		"!" term | "(" condition ")" | comparison
 *	comparison:	WORD [ "&" WORD ] [ OPERATOR WORD ] | "(" WORD "&" WORD ")" OPERATOR WORD
 */
#ifndef _KS_CONDITION_H
#define _KS_CONDITION_H

#include <uapi/kretstack_value.h>

#include "lib/error.h"

#define KS_CONDITION_LEN	1024	/* with the NUL */
#define KS_MAX_COMPARISONS	16
#define KS_MAX_NESTING		8

/* Where a comparison leads, if not to a later one. */
#define KS_ACCEPT		KS_MAX_COMPARISONS
#define KS_REJECT		(KS_MAX_COMPARISONS + 1)

enum ks_operator {
	KS_OP_EQ,
	KS_OP_NE,
	KS_OP_LE,
	KS_OP_GE,
	KS_OP_LT,
	KS_OP_GT,
	KS_OP_MATCH,
	KS_OP_NO_MATCH,
};

/* A part of the text. A string has its quotes. One that was left out has no length. */
struct ks_word {
	__u16 start;
	__u16 length;
};

/* With no right side it is "!= 0". */
struct ks_comparison {
	struct ks_word left;
	struct ks_word mask;
	struct ks_word right;
	__u8 op;		/* enum ks_operator */
	__u8 next[2];		/* if it is false, and if it is true */
};

/* Evaluation starts with comparison 0 and only ever goes forward. */
struct ks_condition {
	unsigned int nr;
	unsigned int error_at;	/* after a failure: an offset in the text */
	struct ks_comparison comparisons[KS_MAX_COMPARISONS];
};

int ks_condition_parse(struct ks_condition *condition, const char *text, struct ks_error *err);

static inline bool ks_is_quote(char c)
{
	return c == '"' || c == '\'';
}

static inline bool ks_value_is_negative(struct ks_value value)
{
	return value.form == KS_FORM_SIGNED && (__s64)value.bits < 0;
}

/* Unlike in C, a negative number is less than every unsigned one. */
static inline bool ks_compare(struct ks_value a, enum ks_operator op, struct ks_value b)
{
	int order = ks_value_is_negative(b) - ks_value_is_negative(a);

	if (!order)
		order = (a.bits > b.bits) - (a.bits < b.bits);

	switch (op) {
	case KS_OP_EQ:
		return !order;
	case KS_OP_LE:
		return order <= 0;
	case KS_OP_GE:
		return order >= 0;
	case KS_OP_LT:
		return order < 0;
	case KS_OP_GT:
		return order > 0;
	default:
		return order;
	}
}

#endif /* _KS_CONDITION_H */
