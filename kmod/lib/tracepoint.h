/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the kernel's tracepoints by name, since few of them are exported. */
#ifndef _KS_TRACEPOINT_H
#define _KS_TRACEPOINT_H

#include <linux/tracepoint.h>

struct tracepoint *ks_tracepoint_find(const char *name);

#endif /* _KS_TRACEPOINT_H */
