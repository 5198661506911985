/* SPDX-License-Identifier: GPL-2.0 */
/* The user on whose behalf the tool is root, through sudo. */
#ifndef KRETSTACK_LIB_INVOKER_H
#define KRETSTACK_LIB_INVOKER_H

#include <stdbool.h>
#include <sys/types.h>

/* Returns false if the tool was not started by sudo. */
bool invoker_find(uid_t *uid, gid_t *gid);

/* Says that the user never typed sudo, and so expects files to be written with their own rights. */
void invoker_limit_files(void);

/* After that, this thread has only those rights between these two. Both keep errno. */
void invoker_enter(void);
void invoker_leave(void);

#endif
