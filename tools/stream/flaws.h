/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which recordings turned out not to be whole. Every machine format shows them. */
#ifndef KRETSTACK_STREAM_FLAWS_H
#define KRETSTACK_STREAM_FLAWS_H

#include "model.h"

struct flaw {
	const char *reason;		/* one word, for programs */
	char *message;			/* for people */
	char *file;
	struct host host;
	uint64_t calls;			/* that were read */
	uint64_t lost;			/* to a full buffer, as far as the file says */
};

/* A list that owns their strings. All zeroes is an empty one. */
struct flaws {
	struct flaw *items;
	size_t count;
};

void flaws_add(struct flaws *flaws, const struct flaw *flaw);
void flaws_free(struct flaws *flaws);

#endif
