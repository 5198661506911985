/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a command's threads wait for, noted while they wait. By the end of the run a timeout has
 * killed them, and often the holder too.
 */
#ifndef KRETSTACK_ANSWER_ENDING_STALLS_H
#define KRETSTACK_ANSWER_ENDING_STALLS_H

#include "waits.h"

#define STALL_TICK_NS (250 * NS_PER_MS)

/* All zeroes, but for the inquest's objects, is a new one. */
struct stalls {
	struct inquest inquest;
	struct map threads;
};

/* Call it at each tick, and with @at_once if tracing ends before the command does. */
void stalls_look(struct stalls *stalls, const struct history *history, bool at_once);
/* What was last seen to block that call, or NULL. It stays @stalls'. */
struct blockers *stalls_find(const struct stalls *stalls, const struct wait *wait);
void stalls_free(struct stalls *stalls);

#endif
