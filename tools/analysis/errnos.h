/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tells errnos from other negative results, such as the -1 that means "no node" or the -13 of a
 * comparison. A type cannot, so a result counts as an errno only if some code treats it as one.
 */
#ifndef KRETSTACK_ANALYSIS_ERRNOS_H
#define KRETSTACK_ANALYSIS_ERRNOS_H

#include "flow.h"

/* Sets no_errno in the nodes of @tree. Call it once, before anything else reads their values. */
void mark_plain_numbers(struct analysis *analysis, struct tree *tree);

#endif
