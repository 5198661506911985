/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks a spec keeps. A filter never changes. */
#ifndef _KS_FILTER_H
#define _KS_FILTER_H

#include <linux/sched.h>

#include "parse/settings.h"

/* Made and freed under ks_config_lock. NULL keeps every task. */
struct ks_filter;

struct ks_filter *ks_filter_derive(const struct ks_filter *base,
				   const struct ks_settings *settings, u32 given,
				   struct ks_error *err);
void ks_filter_free(struct ks_filter *filter);

bool ks_filter_keeps_current(const struct ks_filter *filter);

/* A test of a few instructions that most of the processes which a filter rejects fail. */
struct ks_sieve {
	const unsigned long *bits;	/* by process id */
	unsigned int mask;
};

struct ks_sieve ks_sieve_closed(void);
void ks_sieve_open(struct ks_sieve *sieve, const struct ks_filter *filter);

static __always_inline bool ks_sieve_passes_current(const struct ks_sieve *sieve)
{
	/* Pairs with ks_sieve_open(). */
	unsigned int bit = smp_load_acquire(&sieve->mask) & current->tgid;

	return test_bit(bit, READ_ONCE(sieve->bits));
}

#endif /* _KS_FILTER_H */
