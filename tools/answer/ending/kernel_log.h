/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kernel logs of a process outside that process's own calls: the OOM killer's report, a
 * line about a fault, or a security module's denial, which a thread of the kernel prints.
 */
#ifndef KRETSTACK_ANSWER_ENDING_KERNEL_LOG_H
#define KRETSTACK_ANSWER_ENDING_KERNEL_LOG_H

#include "lib/util.h"

/* Adds the next lines that name one of these ids of the initial namespace. @fd is from kmsg_open(). */
void kernel_log_read(int fd, uint32_t pid, uint32_t tid, struct strings *lines);

#endif
