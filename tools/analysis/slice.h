/* SPDX-License-Identifier: GPL-2.0 */
/* From the value that a call returned, back to the tests that decided it. */
#ifndef KRETSTACK_ANALYSIS_SLICE_H
#define KRETSTACK_ANALYSIS_SLICE_H

#include "decision.h"
#include "paths.h"

struct survey;

/*
 * Fills in @decision's candidates for a result from one of @sources. Their terms are those of
 * @paths. @survey may be NULL.
 */
void slice(struct paths *paths, uint64_t sources, const struct survey *survey, struct decision *decision);

/* The traced callee whose result @test compared, or NULL. */
const struct node *test_callee(const struct test *test);

#endif
