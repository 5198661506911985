/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's functions that can truly fail, that register something, or that free memory. */
#ifndef KRETSTACK_ANSWER_FAIL_FALLIBLE_H
#define KRETSTACK_ANSWER_FAIL_FALLIBLE_H

#include <stdbool.h>

enum gives {
	GIVES_NOTHING,		/* it is never made to fail */
	GIVES_NULL,
	GIVES_ERR_PTR,
	GIVES_ERRNO,
	GIVES_UNREAD,		/* the size of a copy, whose destination it zeroes */
	GIVES_UNWRITTEN,	/* the size of a copy */
};

enum fallible_flags {
	IS_ALLOCATOR	= 1 << 0,	/* it is also failed below the kernel's helpers */
	IS_BASIC	= 1 << 1,	/* others build on it, so it is probed even if it is not imported */
	NEEDS_SIZE	= 1 << 2,	/* it cannot fail for a size of 0 */
	WAITS_FOR_ROOM	= 1 << 3,	/* it cannot fail if it may sleep */
	MAY_PANIC	= 1 << 4,	/* it does not return a failure with SLAB_PANIC */
	FREES_FIRST	= 1 << 5,	/* its first argument */
	FREES_SECOND	= 1 << 6,
	IS_KOBJECT	= 1 << 7,	/* it must be undone even if it fails, and neither has an ftrace site */
};

struct fallible {
	const char *names;	/* globs, with spaces between */
	enum gives gives;
	int error;		/* positive */
	unsigned int flags;
	const char *undone_by;	/* the same form as @names; NULL unless it registers something */
};

/* It ends with a row that has no names. */
extern const struct fallible fallibles[];

/* The first row that has @function, which may be NULL; or NULL. */
const struct fallible *fallible_named(const char *function);

/* Whether @function undoes what those of @row, or with NULL of any row, register. */
bool fallible_is_undone_by(const struct fallible *row, const char *function);

/* The RESULT of a step of the command "fault". To be freed. */
char *fallible_result(const struct fallible *row);

#endif
