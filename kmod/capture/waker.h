/* SPDX-License-Identifier: GPL-2.0 */
/* A wake-up is a hand-over whose object is a task: of work to a thread, or of a result to a caller. */
#ifndef _KS_WAKER_H
#define _KS_WAKER_H

#include "call.h"

/* Inside the guard. */
bool ks_waker_find(const struct ks_sink *sink, const struct task_struct *task, u64 since_ns,
		   struct ks_ticket *ticket);
void ks_waker_note(struct ks_stash *root);

/* Probes of tracepoints. Their data is the sink. */
void ks_waker_on_switch(void *sink, bool preempt, struct task_struct *prev, struct task_struct *next,
			unsigned int prev_state);
void ks_waker_on_waking(void *sink, struct task_struct *task);

#endif /* _KS_WAKER_H */
