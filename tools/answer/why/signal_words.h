/* SPDX-License-Identifier: GPL-2.0 */
/* Says who sent a signal, and by which path. */
#ifndef KRETSTACK_ANSWER_WHY_SIGNAL_WORDS_H
#define KRETSTACK_ANSWER_WHY_SIGNAL_WORDS_H

#include "answer/ending/ending.h"

/* "SIGTERM", or "signal 40". To be freed. */
char *signal_name(unsigned int number);

/*
 * What follows "killed by SIGTERM" in a sentence, with its comma or colon; to be freed. It adds
 * the limit that the signal enforces, if any. @log has the kernel's lines about the process.
 */
char *signal_origin(const struct ending *ending, const struct strings *log, struct obstacles *obstacles);

/* The first frame of the sender's stack that is no part of the sending itself. */
size_t signal_first_frame(const struct stack *stack);

#endif
