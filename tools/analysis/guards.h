/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tests that had to fail together with the one that decided. Every earlier test on a path was
 * needed to get there, but only those that are one condition with it help a reader.
 */
#ifndef KRETSTACK_ANALYSIS_GUARDS_H
#define KRETSTACK_ANALYSIS_GUARDS_H

#include "decision.h"
#include "escape.h"

struct guards {
	struct branch all[MAX_TOGETHER - 1];	/* the latest first */
	size_t count;
	bool ends_switch;			/* as in struct test; then there are none */
};

/* The test that is worth naming in place of @deciding, which as a rule is that one. */
struct branch test_before_complaint(const struct paths *paths, struct branch deciding);
/* @pinned has the tests that came after the fact. */
struct guards guards_of(const struct paths *paths, struct branch deciding, const struct map *pinned);

#endif
