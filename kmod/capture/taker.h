/* SPDX-License-Identifier: GPL-2.0 */
/* A callee that is in no tree becomes the root of one, if it takes what a tree has handed over. */
#ifndef _KS_TAKER_H
#define _KS_TAKER_H

#include "call.h"

/* The last thread that a tree had woken when this CPU switched to it; only compared. */
DECLARE_PER_CPU(const struct task_struct *, ks_woken_thread);

/* Tests of a few instructions, for a callee that is in no tree. Any context. */
static __always_inline bool ks_taker_is_woken(void)
{
	return this_cpu_read(ks_woken_thread) == current;
}

static __always_inline bool ks_taker_may_begin(const struct ks_function *function)
{
	return function->links_outside || ks_taker_is_woken();
}

/* Inside the guard. */
bool ks_taker_admit(const struct ks_function *function, struct pt_regs *regs);
enum ks_hooking ks_taker_enter(struct ks_stash *root, struct pt_regs *regs);
void ks_taker_cut(struct ks_stash *innermost);

/* The guard is open, and it enters that itself. */
void ks_taker_leave(struct ks_stash *root, u64 raw);

#endif /* _KS_TAKER_H */
