/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the kernel's tracepoints by name, since few of them are exported. */
#ifndef _KS_TRACEPOINT_H
#define _KS_TRACEPOINT_H

#include <linux/tracepoint.h>

#include "error.h"

struct ks_tracepoint_probe {
	const char *name;		/* of the tracepoint */
	void *probe;
};

struct tracepoint *ks_tracepoint_find(const char *name);
int ks_tracepoints_hook(const struct ks_tracepoint_probe *probes, size_t nr, void *data,
			struct ks_error *err);
void ks_tracepoints_unhook(const struct ks_tracepoint_probe *probes, size_t nr, void *data);

#endif /* _KS_TRACEPOINT_H */
