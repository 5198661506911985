/* SPDX-License-Identifier: GPL-2.0 */
/* The names of system calls' wrappers. */
#ifndef KRETSTACK_SELECT_SYSCALLS_H
#define KRETSTACK_SELECT_SYSCALLS_H

#include "check.h"
#include "pattern.h"

#ifdef __aarch64__
#define SYSCALL_PREFIX "__arm64_sys_"
#else
#define SYSCALL_PREFIX "__x64_sys_"
#endif

/*
 * Adds the wrappers that match @pattern but that the module lists under another name.
 * Returns 0, or -1 after reporting.
 */
int syscalls_second_names(struct checks *checks, struct channel *channel,
			  const struct pattern *pattern, struct strings *names);

/* Copies @given to @patterns, with its wrapper for each system call's name. Returns 0 or -1. */
int syscalls_resolve(struct channel *channel, const struct strings *given,
		     struct strings *patterns);

#endif
