/* SPDX-License-Identifier: GPL-2.0 */
/* The cap on what probes, buffers and tables hold together. Under ks_config_lock. */
#ifndef _KS_MEMORY_H
#define _KS_MEMORY_H

#include "lib/error.h"

int ks_memory_charge(u64 bytes, const char *remedy, struct ks_error *err);
void ks_memory_refund(u64 bytes);
u64 ks_memory_used_kb(void);
u64 ks_memory_limit_kb(void);

#endif /* _KS_MEMORY_H */
