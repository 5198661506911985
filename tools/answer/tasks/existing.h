/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that were open before their functions were armed, as tasks' stacks show them. */
#ifndef KRETSTACK_ANSWER_TASKS_EXISTING_H
#define KRETSTACK_ANSWER_TASKS_EXISTING_H

#include "format/output.h"
#include "scan.h"

/* All zeroes, but for the scan's filter, is a new one. */
struct existing {
	struct scan scan;
	struct map probes;	/* by a hash of their names */
	struct map earlier;	/* the tasks and functions that every scan so far has found */
};

/* Call it once the probes are armed. Returns 0 or -1. */
int existing_begin(struct existing *existing);
void existing_add_probe(struct existing *existing, const struct probe *probe);
/* The module knows of this call, so it is not one of these. */
void existing_exclude(struct existing *existing, const struct call *call);

/* Prints at most @limit, and adds to @found how many there are. Returns 0 or -1. */
int existing_print(struct existing *existing, struct output *out, uint64_t limit, uint64_t *found);
void existing_free(struct existing *existing);

#endif
