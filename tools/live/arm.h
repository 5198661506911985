/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a selection and its settings into commands for the module. */
#ifndef KRETSTACK_LIVE_ARM_H
#define KRETSTACK_LIVE_ARM_H

#include <sys/types.h>

#include "select/selection.h"

/* What belongs to the whole channel. What was not given is 0 or NULL. */
struct channel_settings {
	bool counting;			/* keep totals in the kernel, and send no calls */
	uint32_t buffer_kb;
	uint32_t stacks;
	const char *unwinder;
	const char *attach;
};

/* The task filter, each key after a space, to be freed. @child is a process to follow, or 0. */
char *task_settings(const struct filter *filter, pid_t child);

/* The settings of one "add", to be freed. */
char *target_settings(const struct target *target, const struct probe_settings *probe,
		      uint32_t maxactive);

/* Returns how many functions it armed or left waiting, or -1. */
int arm(struct selection *selection, const struct channel_settings *settings, pid_t child);

#endif
