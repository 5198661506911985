/* SPDX-License-Identifier: GPL-2.0 */
/* The source lines of a failure's tests, and the text of the deciding one. */
#ifndef KRETSTACK_ANSWER_WHY_SOURCE_LINES_H
#define KRETSTACK_ANSWER_WHY_SOURCE_LINES_H

#include "answer/failures/failures.h"

/* @add_lines does what lines_annotate() does. */
void failure_add_lines(struct failure *failure, void (*add_lines)(void *owner, struct stack *stack),
		       void *owner);

/* For the running kernel, after the lines. Adds to @reasons why one has no text. */
void failure_read_source(struct failure *failure, const char *directory, struct strings *reasons);

/* Level 0 is the innermost inlined function, and level nr_inlined the frame itself. */
static inline struct inlined frame_line(const struct frame *frame, size_t level)
{
	if (level < frame->nr_inlined)
		return frame->inlined[level];
	return (struct inlined){ frame->function, frame->file, frame->line };
}

#endif
