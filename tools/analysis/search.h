/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the branches that made a function return a constant. */
#ifndef KRETSTACK_ANALYSIS_SEARCH_H
#define KRETSTACK_ANALYSIS_SEARCH_H

#include "candidates.h"

/*
 * Adds them for all paths to @start, which is a return or an edge. @loaded_at is as in struct
 * value.
 */
void search_back(struct candidates *candidates, struct branch start, uint64_t loaded_at);
/* The same, but only if each path has a branch that could have led to success. Returns true if so. */
bool search_for_success(struct candidates *candidates, struct branch start);

#endif
