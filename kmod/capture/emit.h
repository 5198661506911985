/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KS_EMIT_H
#define _KS_EMIT_H

#include "call.h"

void ks_emit(struct ks_stash *stash, u64 raw, u64 return_ns);
void ks_emit_address(struct ks_sink *sink, struct ks_rec_address *record);

static __always_inline void ks_wake_reader(struct ks_sink *sink)
{
	/* Either the reader sees the record, or this sees it wait: see stream_ready(). */
	smp_mb();
	if (unlikely(READ_ONCE(sink->reader_waits))) {
		WRITE_ONCE(sink->reader_waits, false);
		irq_work_queue(&sink->wake);
	}
}

#endif /* _KS_EMIT_H */
