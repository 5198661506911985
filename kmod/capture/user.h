/* SPDX-License-Identifier: GPL-2.0 */
/* With user_kb: copies a task's user registers and stack, for the reader to unwind. */
#ifndef _KS_USER_H
#define _KS_USER_H

#include <linux/sched/task_stack.h>

#include "call.h"

/* The records of one call, ready to be sent. */
struct ks_user_copy {
	struct ks_chunks *chunks;
	struct ks_ring_user list;	/* empty unless @call_flags is KS_CALL_USER */
	u16 call_flags;			/* one of KS_CALL_USER*, or 0 */
};

/* At entry, so that the return can tell whether the registers are still the caller's. */
static __always_inline void ks_user_note_caller(struct ks_stash *stash)
{
	stash->user_sp = user_stack_pointer(task_pt_regs(current));
}

void ks_user_copy(struct ks_user_copy *copy, const struct ks_stash *stash);
void ks_user_discard(struct ks_user_copy *copy);

#endif /* _KS_USER_H */
