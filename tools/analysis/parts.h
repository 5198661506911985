/* SPDX-License-Identifier: GPL-2.0 */
/* Terms that are made of comparisons alone, such as "(a < 0) | (b == 0)" or "-(a < b) & -EINVAL". */
#ifndef KRETSTACK_ANALYSIS_PARTS_H
#define KRETSTACK_ANALYSIS_PARTS_H

#include "decision.h"

struct parts {
	const struct term *term;
	const struct term *all[MAX_TOGETHER];
	size_t count;
};

/* There are none if @term depends on anything else. With @inside, it is no part of itself. */
struct parts parts_of(const struct term *term, bool inside);
/* The term's value, if each part were as its bit of @truths says. */
uint64_t parts_value(const struct parts *parts, unsigned int truths);
/* Whether @term only chooses between errnos, as "ok ? -ENOTDIR : -ECHILD" does. */
bool is_choice_of_errnos(const struct term *term);

#endif
