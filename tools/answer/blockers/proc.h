/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a task's files in /proc, without joining a hang. */
#ifndef KRETSTACK_ANSWER_BLOCKERS_PROC_H
#define KRETSTACK_ANSWER_BLOCKERS_PROC_H

#include "stream/model.h"

/* The whole file, to be freed; or NULL with errno set. */
char *proc_read(const struct task *task, const char *name);

/*
 * The same for "stat" and "stack", which wait for a lock that exec holds. If that takes
 * seconds, errno is ETIMEDOUT and a thread is left behind to wait.
 */
char *proc_read_locked(const struct task *task, const char *name);

/*
 * The file "stack", but "" for a task that is running. Its stack would mean little, and older
 * kernels warn if it has a hooked return.
 */
char *proc_read_stack(const struct task *task);

/* What follows @key at the start of a line other than the first, or "". */
const char *proc_field(const char *text, const char *key);

/* Makes a stack, for stack_free(), of the text of a "stack" file. */
struct stack *proc_stack(const char *text);

#endif
