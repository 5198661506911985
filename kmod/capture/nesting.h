/* SPDX-License-Identifier: GPL-2.0 */
/* The probed calls that the current task is inside. */
#ifndef _KS_NESTING_H
#define _KS_NESTING_H

#include "call.h"

void ks_nesting_learn(const struct kretprobe *rp);

/* Inside the guard. */
const struct ks_stack *ks_nesting_stack_at(unsigned long slot);
struct ks_stash *ks_nesting_in_outer(const struct ks_sink *sink, enum ks_context context);
struct ks_stash *ks_nesting_in_tree(const struct ks_sink *sink, enum ks_context context,
				    unsigned long sp);
struct ks_stash *ks_nesting_in_tree_of(struct task_struct *task, const struct ks_sink *sink);
void ks_nesting_charge_caller(const struct ks_stash *returning);
void ks_nesting_measure(struct ks_stash *stash, const struct ks_stash *outer);
void ks_nesting_place(struct ks_stash *stash, struct ks_stash *parent);

#endif /* _KS_NESTING_H */
