/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a copy of a user stack into frames. */
#ifndef KRETSTACK_USER_UNWIND_H
#define KRETSTACK_USER_UNWIND_H

#include "tracker.h"

/* It has no padding, so that equal stacks have equal bytes. */
struct user_frame {
	const struct file *file;	/* NULL if the address is in no known file */
	const struct site *site;	/* NULL if the file could not be read */
	uint64_t address;		/* without a site: the offset in @file, or the address */
};

struct user_stack {
	uint16_t flags;			/* KS_STACK_TRUNCATED or KS_STACK_INCOMPLETE */
	size_t nr_frames;
	struct user_frame frames[KS_MAX_FRAMES];
};

/* @process is NULL if nothing is known of it. */
void user_unwind(struct user_stack *stack, const struct copy *copy, struct tracker *tracker,
		 const struct process *process);

/* Its strings belong to the tracker. */
struct frame user_frame_describe(const struct user_frame *frame);

#endif
