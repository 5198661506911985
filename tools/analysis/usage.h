/* SPDX-License-Identifier: GPL-2.0 */
/* What code does with a negative result, on any way through it. No tree is needed for this. */
#ifndef KRETSTACK_ANALYSIS_USAGE_H
#define KRETSTACK_ANALYSIS_USAGE_H

#include "flow.h"

enum usage {
	USE_RETURNED	= 1 << 0,
	USE_ZERO_TEST	= 1 << 1,	/* if (err) */
	USE_SIGN_TEST	= 1 << 2,	/* if (ret < 0) */
	USE_ERRNO_TEST	= 1 << 3,	/* if (err == -EAGAIN), or IS_ERR_VALUE() */
	USE_OTHER_TEST	= 1 << 4,	/* such as if (node == -1) */
	USE_STORED	= 1 << 5,
	USE_HANDED	= 1 << 6,	/* to a callee, as an argument */
	USE_REPORTED	= 1 << 7,	/* stored or handed on, once it has been found negative */
	USE_COMPUTED	= 1 << 8,	/* it is added, subtracted, shifted or used as an index */
	USE_UNKNOWN	= 1 << 9,	/* some of the code is missing */
};

/* The enum usage of the code at the return address @site, if the call returned @result. */
unsigned int usage_at(struct analysis *analysis, uint64_t site, int32_t result);

enum results {
	RETURNS_ERRNO	 = 1 << 0,	/* a constant such as -EINVAL, but not -1; a callee's too */
	RETURNS_ARGUMENT = 1 << 1,
	RETURNS_OPAQUE	 = 1 << 2,	/* what is in memory, or the result of an indirect call */
	RETURNS_UNKNOWN	 = 1 << 3,	/* some of the code is missing */
};

/* The enum results of the function at @address: what it can return, unchanged. */
unsigned int results_of(struct analysis *analysis, uint64_t address);

#endif
