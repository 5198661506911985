/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions that one call ran, worked out from its code and its jumps. */
#ifndef KRETSTACK_ANSWER_CHECK_PATH_H
#define KRETSTACK_ANSWER_CHECK_PATH_H

#include "explore.h"
#include "stream/tree.h"

/* So many of a path's last choices are kept. A loop can make any number. */
#define MAX_CHOICES 1024

/* A register, a place in the stack frame, or neither. */
struct location {
	enum reg reg;
	bool on_stack;
	bool shared;			/* callees can write there */
	int64_t offset;
};

/* Which of its two values a cmov must have left. */
enum arm { ARM_OLD, ARM_NEW, ARM_EITHER_CONSTANT, ARM_EITHER };

struct path_step {
	const struct instruction *instruction;
	uint64_t address;
	const struct node *after;	/* the node of the last jump before it, or the call itself */
	struct location to;
	struct location from;
	uint32_t flags_from;		/* the step that last set them */
	enum arm arm;
	bool gives_errno;		/* what it writes is the errno, by the code alone */
};

/* A conditional jump whose way did not follow from the code before it. */
struct choice {
	uint32_t step;
	const struct ks_rec_branch *branch;
	struct machine machine;
};

/* It is only the part after the last gap. */
struct path {
	struct path_step *steps;	/* from 1 on: 0 stands for none */
	uint32_t nr_steps;
	struct choice *choices;		/* a ring */
	size_t nr_choices;
	bool has_gap;			/* jumps are missing, or an exception moved it on */
	bool returned;			/* it could be followed to its end */
	bool tail_call;			/* its last step is one */
	bool constant;			/* it returns the errno, by the code alone */
};

/* @anywhere is an exhaustive exploration from the function's entry. */
void path_follow(struct path *path, const struct node *call, const struct exploration *anywhere);
void path_free(struct path *path);

/* Counts back from the last, which is 0. Returns NULL if it is not kept. */
const struct choice *path_choice(const struct path *path, size_t age);

/* The value that @location holds in @machine. */
struct value location_value(const struct machine *machine, struct location location);

#endif
