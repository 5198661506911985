/* SPDX-License-Identifier: GPL-2.0 */
/* The comparisons of a where setting, ready for a handler. */
#ifndef _KS_TEST_H
#define _KS_TEST_H

#include "condition.h"
#include "fetch.h"

struct ks_test {
	struct ks_fetch left;
	struct ks_fetch right;		/* 0 if the right side is a string */
	const char *string;		/* NULL unless it is */
	__u64 mask;			/* for the left side */
	__u8 op;			/* enum ks_operator */
	__u8 next[2];			/* as in struct ks_comparison */
};

int ks_tests_parse(struct ks_test *tests, char *strings, const char *text, struct ks_error *err);

#endif /* _KS_TEST_H */
