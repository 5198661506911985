/* SPDX-License-Identifier: GPL-2.0 */
/* The list of blocked tasks, grouped by stack. */
#ifndef KRETSTACK_ANSWER_TASKS_BLOCKED_H
#define KRETSTACK_ANSWER_TASKS_BLOCKED_H

#include "format/output.h"
#include "scan.h"

/* Sorts the sleepers, and prints at most @limit stacks, or all for 0. */
void blocked_print(struct output *out, struct scan *scan, uint64_t limit);

/* For when no task is in state D: the long sleeps that are no ordinary waiting. Returns 0 or -1. */
int blocked_print_sleepers(struct output *out, const struct filter *filter, uint64_t limit);

#endif
