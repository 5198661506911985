/* SPDX-License-Identifier: GPL-2.0 */
/* Sizes a channel, and arms a selection in it. */
#ifndef KRETSTACK_LIVE_ARM_H
#define KRETSTACK_LIVE_ARM_H

#include <sys/types.h>

#include "select/selection.h"

/* Arming or removing this many can take long enough to look like a hang. */
#define MANY_KRETPROBES 8

/* What belongs to the whole channel. What was not given is 0 or NULL. */
struct channel_settings {
	bool counting;			/* keep totals in the kernel, and send no calls */
	bool trees;
	uint32_t tree_kb;
	uint32_t tree_max_kb;
	bool user_stacks;
	uint32_t user_kb;
	uint32_t user_buffer_kb;
	uint32_t buffer_kb;
	uint32_t stacks;
	uint32_t max_cpu;		/* in percent, or 0 for the module's default */
	const char *unwinder;
	const char *attach;
};

struct arming {
	struct selection *selection;
	const struct channel_settings *settings;
	bool shared;			/* each set's functions share one kretprobe */
	char *obstacle;			/* why they cannot, unless the user said that they must not */
};

/* Returns how many functions it armed or left waiting, or -1. */
int arm(struct arming *arming, pid_t child);

/* Gives the functions of a module that is being loaded their types, and lets it go on. */
int arm_module(struct selection *selection, const char *module);

#endif
