/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks the tracepoints that slab, page and per-CPU memory pass when they are freed. */
#ifndef _KS_FREES_H
#define _KS_FREES_H

#include "capture/call.h"

int ks_frees_hook(struct ks_policy *policy, struct ks_error *err);
void ks_frees_unhook(struct ks_policy *policy);

#endif /* _KS_FREES_H */
