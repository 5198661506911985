/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Makes lines of what processes write to standard error. A line may hold anything, so it is cut
 * down to its evidence at once: errnos, and the strings of failures. That is a remark. A
 * recording has only those, as "PID TIME VISIBLE TEXT", and a live run reasons from them too.
 */
#ifndef KRETSTACK_ANSWER_ENDING_TRANSCRIPT_H
#define KRETSTACK_ANSWER_ENDING_TRANSCRIPT_H

#include "history.h"

void transcript_add(struct history *history, struct process *process, const struct process_event *output);
/* Ends a line that has no newline. */
void transcript_flush(struct history *history, struct process *process, uint64_t time_ns);

/* These two are for recordings. The second takes the text that those of format 2 may have instead. */
void transcript_add_remark(struct history *history, const char *saved);
void transcript_add_text(struct history *history, const char *text);

/* The last few thousand bytes that went to the command's own standard error. To be freed. */
char *transcript_tail(const struct history *history);

#endif
