/* SPDX-License-Identifier: GPL-2.0 */
/* What a second run, with probes on the jumps of a few functions, adds to an answer. */
#ifndef KRETSTACK_ANSWER_CHECK_FINDING_H
#define KRETSTACK_ANSWER_CHECK_FINDING_H

#include "answer/why/cause.h"
#include "check.h"
#include "format/output.h"
#include "lib/util.h"

/* It keeps nothing of the second run's session. All zeroes is a run that failed in no way. */
struct finding {
	bool repeated;			/* the same failure came again */
	int32_t other_outcome;		/* if not, how the entry last failed; or KS_OUTCOME_OK */
	bool settled;			/* the first run's alternatives are ruled out */
	enum check_kind kind;
	int error;			/* with CHECK_UNPROBED, the kernel's reason or 0 */
	struct stack *stack;		/* its frame 0 is the place; NULL if there is none */
	struct strings source;		/* of each inlined function and then the frame; "" if unknown */
};

/* The calls of the first run that a second must see, and those whose jumps it must. */
void finding_plan(const struct cause *cause, void (*add)(void *owner, const struct node *node,
							 bool jumps), void *owner);

/* @twin is the second run's call of the origin. It changes @cause if that was in doubt. */
void finding_make(struct finding *finding, struct cause *cause, const struct node *twin);

/* Once the stack has its lines. It says why a line has no text. @directory may be NULL. */
void finding_read_source(struct finding *finding, const char *directory);
void finding_free(struct finding *finding);

/* Level 0 is the innermost inlined function, and level nr_inlined the frame itself. */
static inline struct inlined frame_place(const struct frame *frame, size_t level)
{
	if (level < frame->nr_inlined)
		return frame->inlined[level];
	return (struct inlined){ frame->function, frame->file, frame->line };
}

void finding_print_text(struct output *out, const struct finding *finding);
/* Members, each after a comma. */
void finding_print_json(FILE *file, const struct finding *finding);

#endif
