/* SPDX-License-Identifier: GPL-2.0 */
/* The syntax of an expression: a name, and then any number of ->MEMBER, .MEMBER and [INDEX]. */
#ifndef KRETSTACK_STREAM_EXPRESSION_H
#define KRETSTACK_STREAM_EXPRESSION_H

#include "lib/util.h"

#define EXPRESSION_MAX 200

/* What is wrong with an option's text, and where. All zeroes is nothing. */
struct mistake {
	const char *at;
	char *reason;			/* from malloc() */
};

/* Replaces what @mistake had. Returns -1. */
PRINTF_LIKE(3, 4) int mistake_at(struct mistake *mistake, const char *at, const char *format, ...);
/*
 * Prints --@option, the reason, and @text with a mark under the place.
 * It frees the reason. Returns -1.
 */
int mistake_report(struct mistake *mistake, const char *option, const char *text);

enum step_kind { STEP_ARROW, STEP_DOT, STEP_INDEX };

struct step {
	enum step_kind kind;
	const char *start;
	const char *member;		/* with no NUL */
	size_t length;			/* of @member */
	uint32_t index;
};

/* The length of the name at the start of @text. */
size_t name_length(const char *text);
/* Takes a step from *@text. Returns false if none is there. */
bool step_next(const char **text, struct step *step);
/* Checks the @length bytes at @text. Returns 0 or -1. */
int expression_check(const char *text, size_t length, struct mistake *mistake);

/* The expression that a --by stands for: its pid and comm are the task's. */
const char *by_expression(const char *by);

#endif
