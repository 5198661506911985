/* SPDX-License-Identifier: GPL-2.0 */
/* Kprobes on the conditional jumps inside functions, for the key branches. x86-64 only. */
#ifndef _KS_JUMPS_H
#define _KS_JUMPS_H

#include "capture/call.h"
#include "lib/compat.h"

#ifdef CONFIG_X86_64
void ks_jumps_add(struct list_head *probed, struct ks_function *function);
void ks_jumps_drop(struct list_head *probed, const struct ks_range *text);
#else
static inline void ks_jumps_add(struct list_head *probed, struct ks_function *function) {}
static inline void ks_jumps_drop(struct list_head *probed, const struct ks_range *text) {}
#endif

#endif /* _KS_JUMPS_H */
