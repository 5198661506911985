/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KS_EMIT_H
#define _KS_EMIT_H

#include "counters.h"
#include "wake.h"

void ks_emit(struct ks_stash *stash, u64 raw, u64 return_ns);
void ks_emit_linked(struct ks_stash *root, u64 raw, void *args, bool returned);
void ks_emit_address(struct ks_sink *sink, struct ks_rec_address *record);

static inline void ks_emit_count_drop(const struct ks_stash *stash)
{
	ks_count(stash->function, KS_CALLS_DROPPED);
	ks_count_lost_record(stash->sink);
}

#endif /* _KS_EMIT_H */
