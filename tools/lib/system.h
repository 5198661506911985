/* SPDX-License-Identifier: GPL-2.0 */
/* Small questions to the running system. None of these reports a failure. */
#ifndef KRETSTACK_LIB_SYSTEM_H
#define KRETSTACK_LIB_SYSTEM_H

#include <stdbool.h>

/* The first line of a file, to be freed; or NULL. */
char *read_line(const char *path);
bool path_exists(const char *path);
/* For reading, and only if it is a regular file: opening a device or pipe has effects. Or -1. */
int open_regular(const char *path);

/* The directory of the trace events; or NULL, if tracefs is not mounted. */
const char *tracefs_events(void);

/* Where a program is in PATH, to be freed; or NULL with errno set. */
char *find_program(const char *name, const char *path);

#endif
