/* SPDX-License-Identifier: GPL-2.0 */
/* Wakes a channel's reader. A handler may hold the run queue's lock, so it uses an irq_work. */
#ifndef _KS_WAKE_H
#define _KS_WAKE_H

#include "call.h"

int ks_wake_init(void);
void ks_wake_exit(void);
void ks_wake_add(struct ks_sink *sink, void (*wake)(struct irq_work *work));
void ks_wake_del(struct ks_sink *sink);
void ks_wake_queue(struct ks_sink *sink);

/* For a handler that has added a record. */
static __always_inline void ks_wake_reader(struct ks_sink *sink)
{
	/* Either the reader sees the record, or this sees it wait: see stream_ready(). */
	smp_mb();
	if (unlikely(READ_ONCE(sink->reader_waits)))
		ks_wake_queue(sink);
}

#endif /* _KS_WAKE_H */
