/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Learns what the COMMAND writes to standard error when that is a terminal. Nothing may come
 * between the two, as pagers, editors and shells read keys and set modes there. So the COMMAND
 * gets a descriptor of its own for the same terminal, and the writes to that one are traced.
 */
#ifndef KRETSTACK_ANSWER_WHY_TERMINAL_H
#define KRETSTACK_ANSWER_WHY_TERMINAL_H

#include <stddef.h>

struct terminal;

/* Opens standard error's terminal anew. Returns -1 if it cannot be, and reports nothing. */
int terminal_reopen(void);

/* Another thread gives @take all that is written to @fd. Returns NULL after reporting. */
struct terminal *terminal_watch(int fd, void (*take)(void *owner, const char *bytes, size_t size),
				void *owner);

/* Returns once @take has had everything. */
void terminal_close(struct terminal *terminal);

#endif
