/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks a spec keeps. A filter never changes. */
#ifndef _KS_FILTER_H
#define _KS_FILTER_H

#include <linux/sched.h>

#include "lib/compat.h"
#include "parse/settings.h"

/* Made and freed under ks_config_lock. NULL keeps every task. */
struct ks_filter;

struct ks_filter *ks_filter_derive(const struct ks_filter *base,
				   const struct ks_settings *settings, u32 given,
				   struct ks_error *err);
void ks_filter_free(struct ks_filter *filter);

bool ks_filter_keeps(const struct ks_filter *filter, struct task_struct *task);

#define KS_SIEVE_BITS	1024

enum ks_sieve_kind {
	KS_SIEVE_NONE,
	KS_SIEVE_PID,			/* @pids has a bit for each process id modulo KS_SIEVE_BITS */
	KS_SIEVE_FAMILY,		/* it has one for each process id */
	KS_SIEVE_COMM,
	KS_SIEVE_CGROUP,
	KS_SIEVE_TREE,			/* for callees, whose callback has a test of its own */
};

/* A test of a few instructions that most of the tasks which a filter rejects fail. */
struct ks_sieve {
	enum ks_sieve_kind kind;
	bool exact;			/* every task that passes is kept */
	const unsigned long *pids;
	u64 comm;			/* what the first bytes of the name must be, under the mask */
	u64 comm_mask;
	struct cgroup *cgroup;
};

struct ks_sieve ks_filter_sieve(const struct ks_filter *filter);

/* @kind is the sieve's, as a constant, so that only its test is compiled. Any context. */
static __always_inline bool ks_sieve_passes_current(const struct ks_sieve *sieve,
						    enum ks_sieve_kind kind)
{
	bool passes;

	if (kind == KS_SIEVE_NONE)
		return true;
	if (kind == KS_SIEVE_PID)
		return test_bit((u32)current->tgid % KS_SIEVE_BITS, sieve->pids);
	if (kind == KS_SIEVE_FAMILY)
		return test_bit((u32)current->tgid, sieve->pids);
	if (kind == KS_SIEVE_COMM)
		return (*(const u64 *)current->comm & sieve->comm_mask) == sieve->comm;

	preempt_disable_notrace();
	passes = ks_compat_in_cgroup(current, sieve->cgroup);
	preempt_enable_notrace();
	return passes;
}

#endif /* _KS_FILTER_H */
