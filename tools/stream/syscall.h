/* SPDX-License-Identifier: GPL-2.0 */
/* The names of system calls, and what each is for. */
#ifndef KRETSTACK_STREAM_SYSCALL_H
#define KRETSTACK_STREAM_SYSCALL_H

#include "model.h"

/* What a call that succeeds says of its program. */
enum purpose {
	PURPOSE_ACT,		/* it changes something, or is not known here */
	PURPOSE_REQUEST,	/* the same, but it carries requests whose errors come in replies */
	PURPOSE_LOOK,		/* it only finds something out */
	PURPOSE_RECEIVE,	/* the same, and it may wait for data */
	PURPOSE_SLEEP,		/* it waits for a time or an event */
	PURPOSE_JOIN,		/* it waits for another thread or process of the program */
	PURPOSE_TIDY,		/* it gives something back, or keeps the program's own house */
};

/* The plain name of the system call whose wrapper is @function, which may be NULL; or NULL. */
const char *wrapped_syscall(const char *function);
bool syscall_is_32_bit(const char *wrapper);
/* The innermost system call on a stack, which may be NULL; or NULL. */
const char *stack_syscall(const struct stack *stack);

/* The name of the call that seccomp has refused, or its number. To be freed. */
char *seccomp_syscall(const struct ks_rec_seccomp *seccomp);
bool seccomp_is_32_bit(const struct ks_rec_seccomp *seccomp);

/* @call is a plain name, or NULL for what is no system call. */
enum purpose syscall_purpose(const char *call);
/* Whether a program learns by it what came of its packets or its requests. @call may be NULL. */
bool syscall_listens(const char *call);

#endif
