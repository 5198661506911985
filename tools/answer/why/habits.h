/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of the ways in which programs use system calls. */
#ifndef KRETSTACK_ANSWER_WHY_HABITS_H
#define KRETSTACK_ANSWER_WHY_HABITS_H

#include "failures.h"

static inline int32_t failure_errno(const struct failure *failure)
{
	return node_value(failure->cause.failed).outcome;
}

/* Programs meet it all the time, as they search for a file or wait for something. */
bool failure_is_routine(const struct failure *failure);
/* It is about a file that the C library looks for in every program. */
bool failure_is_from_libc(const struct failure *failure);
/* Its system call carries requests, whose errors come back in replies. */
bool failure_is_in_request(const struct failure *failure);
/* A function in a module, such as a driver's, returned the error. */
bool failure_passes_module(const struct failure *failure);

#endif
