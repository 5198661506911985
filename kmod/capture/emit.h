/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KS_EMIT_H
#define _KS_EMIT_H

#include "wake.h"

void ks_emit(struct ks_stash *stash, u64 raw, u64 return_ns);
void ks_emit_linked(struct ks_stash *root, u64 raw, void *args, bool returned);
void ks_emit_address(struct ks_sink *sink, struct ks_rec_address *record);

static inline void ks_emit_count_drop(const struct ks_stash *stash)
{
	atomic64_inc(&stash->function->dropped);
	atomic64_inc(&stash->sink->dropped);
}

#endif /* _KS_EMIT_H */
