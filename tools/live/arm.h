/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a selection and the options into commands for the module. */
#ifndef KRETSTACK_ARM_H
#define KRETSTACK_ARM_H

#include <sys/types.h>

#include "select/selection.h"

/* How the memory that the module may take is spent. */
struct budget {
	uint32_t buffer_kb;
	uint32_t maxactive;
};

struct budget budget_for(uint64_t free_kb, unsigned int cpus, size_t functions, size_t strings);

/* The task filter, each key after a space, to be freed. @child is the COMMAND's, or 0. */
char *task_settings(const struct options *options, pid_t child);

/* The settings of one "add", to be freed. */
char *target_settings(const struct target *target, const struct options *options,
		      uint32_t maxactive);

/* Returns how many functions it armed or left waiting, or -1. */
int arm(struct selection *selection, enum session_mode mode, pid_t child);

#endif
