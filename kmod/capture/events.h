/* SPDX-License-Identifier: GPL-2.0 */
/* Hands the default channel's calls to ftrace, perf and BPF. From a handler. */
#ifndef _KS_EVENTS_H
#define _KS_EVENTS_H

#include "call.h"
#include "trace.h"

int ks_events_init(void);
void ks_events_exit(void);
void ks_events_entry(struct ks_stash *stash, u64 call_id);
void ks_events_return(struct ks_stash *stash, s64 retval, u64 duration_ns);

#endif /* _KS_EVENTS_H */
