/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions at which the kernel hands work, or a result, to another task or to an interrupt.
 * expr/links.c makes each row a link setting, and answer/handover/ follows errors along the links.
 */
#ifndef KRETSTACK_STREAM_HANDOVERS_H
#define KRETSTACK_STREAM_HANDOVERS_H

#include "model.h"

/* What a call says, once the step "keep" has run in it. */
enum role {
	ROLE_NONE,
	ROLE_WORK,		/* of no row: the root of a tree that a link has begun */
	ROLE_IO_ERROR,		/* a bio ends with one */
	ROLE_FILE_ERROR,	/* a writeback error is stored */
	ROLE_DROP,
	ROLE_RESET,		/* one is sent in answer to a packet */
	ROLE_ICMP,		/* likewise, an error */
	ROLE_SOCKET_ERROR,
	ROLE_DELIVERY,		/* a socket that has lost a packet gets one */
	ROLE_SOCKET_END,	/* such a socket is freed */
	ROLE_PROBE,
	ROLE_DRIVER,		/* one is registered */
	ROLE_DEVICE,		/* likewise, on a bus */
};

struct handover {
	/* What goes unfollowed if a kernel lacks the function; NULL if other rows make up for it. */
	const char *needed_for;
	const char *functions[2];	/* the second is another kernel's name for the first */
	const char *type;		/* of the struct that a parameter points to; or NULL */
	/* As in a link setting, with spaces. For a fetch each has a number, or steps from that parameter. */
	const char *steps;
	enum role role;
};

/* It ends with a row that has no steps. */
extern const struct handover handovers[];

/* The row of a function, or NULL. @prototype may be NULL, and @module is in the kernel proper. */
const struct handover *handover_of(const char *function, const char *module,
				   const struct prototype *prototype);

/* The index of the first parameter that points to a struct @type, or -1. */
int parameter_of_type(const struct prototype *prototype, const char *type);

#endif
