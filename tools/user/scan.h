/* SPDX-License-Identifier: GPL-2.0 */
/* The mappings that processes made before perf was watching. */
#ifndef KRETSTACK_USER_SCAN_H
#define KRETSTACK_USER_SCAN_H

#include "changes.h"

/* Queues what /proc shows of a process now, or of all if @pid is 0. */
void scan_processes(struct changes *changes, pid_t pid);

#endif
