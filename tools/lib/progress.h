/* SPDX-License-Identifier: GPL-2.0 */
/* A line on standard error that the next one replaces, if that is a terminal. */
#ifndef KRETSTACK_LIB_PROGRESS_H
#define KRETSTACK_LIB_PROGRESS_H

#include "util.h"

PRINTF_LIKE(1, 2) void progress(const char *format, ...);
void progress_end(void);

#endif
