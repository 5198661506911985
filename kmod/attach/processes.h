/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks the tracepoints that a spec with processes=1 listens to. */
#ifndef _KS_PROCESSES_H
#define _KS_PROCESSES_H

#include "capture/call.h"

int ks_processes_hook(struct ks_policy *policy, struct ks_error *err);
void ks_processes_unhook(struct ks_policy *policy);

#endif /* _KS_PROCESSES_H */
