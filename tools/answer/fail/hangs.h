/* SPDX-License-Identifier: GPL-2.0 */
/* Looks at, and kills, a command that has run out of time. */
#ifndef KRETSTACK_ANSWER_FAIL_HANGS_H
#define KRETSTACK_ANSWER_FAIL_HANGS_H

#include <sys/types.h>

#include "findings.h"
#include "sites.h"

/*
 * Adds a hang, and sends SIGKILL to the process and its descendants. The hang is doubtful unless a task
 * waits in the module or in state D: a program may just wait for what the fault has kept from coming.
 */
void hang_end(struct subject *subject, pid_t pid, struct findings *findings);

#endif
