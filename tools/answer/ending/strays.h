/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Ties a process's end to what failed after its call had returned: a packet, a connection, or a
 * request in a ring. Programs send much that they do not care about, so it must have listened.
 */
#ifndef KRETSTACK_ANSWER_ENDING_STRAYS_H
#define KRETSTACK_ANSWER_ENDING_STRAYS_H

#include "ties.h"
#include "waits.h"

void strays_add(struct process *process, struct attempt attempt);

/* For a process that has ended. */
struct tied strays_tie(const struct history *history, const struct process *process);
/* The dropped packet whose answer @wait can be for, or NULL. */
struct failure *strays_awaited(const struct history *history, const struct wait *wait);

#endif
