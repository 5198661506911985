/* SPDX-License-Identifier: GPL-2.0 */
/* The code that each process had mapped, as of the last change that was applied. */
#ifndef KRETSTACK_USER_PROCESS_H
#define KRETSTACK_USER_PROCESS_H

#include "changes.h"

struct process {
	pid_t pid;
	bool exiting;			/* a thread has exited, so it may be gone */
	struct mapping *mappings;	/* by address; they do not overlap */
	size_t nr_mappings;
};

/* @processes are by pid. They take over the change's use of its file. */
void processes_apply(struct map *processes, const struct change *change);
void processes_free(struct map *processes);

/* Returns NULL if no code is known there. @process may be NULL. */
struct mapping *process_mapping(const struct process *process, uint64_t address);

#endif
