/* SPDX-License-Identifier: GPL-2.0 */
/* The names of system calls' wrappers. */
#ifndef KRETSTACK_SELECT_SYSCALLS_H
#define KRETSTACK_SELECT_SYSCALLS_H

#include "check.h"
#include "pattern.h"

/*
 * Adds the wrappers that match @pattern but that the module lists under another name.
 * Returns 0, or -1 after reporting.
 */
int syscalls_second_names(struct checks *checks, struct channel *channel,
			  const struct pattern *pattern, struct strings *names);

/* Copies @given to @patterns, with the wrappers of every ABI for a system call's name. Returns 0 or -1. */
int syscalls_resolve(struct channel *channel, const struct strings *given,
		     struct strings *patterns);

/* Adds the patterns of all system calls, and to @excludes those that never return. Returns 0 or -1. */
int syscalls_add_all(struct channel *channel, struct strings *patterns, struct strings *excludes);

/* Adds those of @names, which can be globs, that the kernel proper has. Returns 0 or -1. */
int functions_add_existing(struct channel *channel, const struct strings *names,
			   struct strings *patterns);

#endif
