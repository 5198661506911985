/* SPDX-License-Identifier: GPL-2.0 */
/* Why something was refused, in words for the user. */
#ifndef _KS_ERROR_H
#define _KS_ERROR_H

#include <linux/kernel.h>

#define KS_REASON_LEN	256

struct ks_error {
	char reason[KS_REASON_LEN];
};

/* Gives @code, so that a refusal is one return statement. */
#define ks_fail(err, code, ...) \
	({ scnprintf((err)->reason, KS_REASON_LEN, __VA_ARGS__); code; })

/* For what is too small to blame. lib/memory.h has the words for the rest. */
#define ks_fail_nomem(err)	ks_fail(err, -ENOMEM, "the kernel is out of memory: free some")

#endif /* _KS_ERROR_H */
