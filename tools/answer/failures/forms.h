/* SPDX-License-Identifier: GPL-2.0 */
/* The failures in which no system call returns an errno: seccomp's, faults and short writes. */
#ifndef KRETSTACK_ANSWER_FAILURES_FORMS_H
#define KRETSTACK_ANSWER_FAILURES_FORMS_H

#include "failures.h"

/* Returns false if @tree is of none of them. Otherwise @failure is ready to be folded, but for its messages. */
bool failure_of_other_form(struct failure *failure, struct analysis *analysis, struct tree *tree);

/* For one of FAILED_FAULT: whether that was its address, the last time. */
bool fault_is_at(const struct failure *fault, uint64_t address);

/* Sets its call from its tree. */
void failure_name_call(struct failure *failure);

#endif
