/* SPDX-License-Identifier: GPL-2.0 */
/* The source lines of user frames, from a file that has the frame's build id. */
#ifndef KRETSTACK_LINES_PROGRAMS_H
#define KRETSTACK_LINES_PROGRAMS_H

#include "lib/util.h"
#include "stream/model.h"

struct programs {
	const struct strings *given;	/* files that the user has named */
	void *builds;
	void *gaps;			/* the files that have no lines, by path */
};

/* As lines_offer(). */
void programs_offer(struct programs *programs, const char *path, const char *build_id, int fd);
void programs_annotate(struct programs *programs, struct frame *frame);
/* Warns of the files whose frames were shown without lines. */
void programs_explain(struct programs *programs);
void programs_free(struct programs *programs);

#endif
