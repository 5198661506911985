/* SPDX-License-Identifier: GPL-2.0 */
/* Watches what calls with scope=allocate return, and records when it is released. */
#ifndef _KS_WATCH_H
#define _KS_WATCH_H

#include "call.h"

struct kmem_cache;

const struct ks_watch_rule *ks_watch_rule(const struct ks_site *site);
u64 ks_watch_allocation(struct ks_stash *stash, u64 raw, u64 return_ns);
void ks_watch_release(const struct ks_function *function, struct pt_regs *regs);

/* The probes of tracepoints, in any context. Their data is a struct ks_policy. */
void ks_watch_on_kfree(void *policy, unsigned long caller, const void *object);
void ks_watch_on_cache_free(void *policy, unsigned long caller, const void *object,
			    const struct kmem_cache *cache);
void ks_watch_on_page_free(void *policy, struct page *page, unsigned int order);
void ks_watch_on_percpu_free(void *policy, void *base, int offset, void __percpu *object);

#endif /* _KS_WATCH_H */
