/* SPDX-License-Identifier: GPL-2.0 */
/* The limit on the memory that probes, buffers and tables hold together. */
#ifndef _KS_MEMORY_H
#define _KS_MEMORY_H

#include <linux/gfp.h>

#include "error.h"

/* For all that a user can make large or many of: it fails rather than wake the OOM killer. */
#define KS_GFP	(GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

int ks_memory_charge(u64 bytes, const char *remedy, struct ks_error *err);
int ks_memory_refusal(u64 bytes, const char *remedy, struct ks_error *err);
int ks_memory_failure(u64 bytes, const char *remedy, struct ks_error *err);
void ks_memory_force_charge(u64 bytes);
void ks_memory_refund(u64 bytes);
u64 ks_memory_used_kb(void);
u64 ks_memory_limit_kb(void);

#endif /* _KS_MEMORY_H */
