/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a run of "why" did not see or keep. Any such call may be the one that the command died
 * of, or the origin of its error, so every loss puts the whole answer in doubt.
 */
#ifndef KRETSTACK_ANSWER_WHY_LOSSES_H
#define KRETSTACK_ANSWER_WHY_LOSSES_H

#include "format/output.h"
#include "answer/failures/scan.h"

enum loss {
	LOSS_CUT_RECORDING,
	LOSS_PROBES_OFF,
	LOSS_THROTTLED,
	LOSS_INSTANCES,
	LOSS_BUFFER,
	LOSS_TOOL_MEMORY,
	LOSS_TREE_SIZE,
	LOSS_TREE_MEMORY,
	LOSS_STACKS,
	LOSS_TOO_MANY,
	LOSS_NO_MODEL,
	NR_LOSSES,
};

/* All zeroes is none. */
struct losses {
	uint64_t counts[NR_LOSSES];	/* 1 for a loss that cannot be counted */
	uint64_t missed_callees;
};

/* Takes every event. Call losses_finish() after the last. */
void losses_add(struct losses *losses, const struct event *event);
void losses_finish(struct losses *losses, const struct scanner *scanner);
bool losses_any(const struct losses *losses);

/* These print nothing if there was no loss. The doubt is the start of a line. */
void losses_print_doubt(const struct losses *losses, struct output *out);
void losses_print_notes(const struct losses *losses, struct output *out);
/* Members of an object that has others before them. */
void losses_print_json(const struct losses *losses, FILE *file);

#endif
