/* SPDX-License-Identifier: GPL-2.0 */
/* What the fast walks take from the kernel's. */
#ifndef _KS_X86_H
#define _KS_X86_H

#include <linux/percpu.h>
#include <asm/unwind.h>

#include "unwind.h"

/* The IRQ stack's bounds are not exported. They are zero until a walk has started there. */
DECLARE_PER_CPU(struct stack_info, ks_irq_stack);

void ks_walk_start(const struct ks_walk *walk, struct unwind_state *state);
bool ks_walk_take_frame(struct ks_walk *walk, struct unwind_state *state);

#endif /* _KS_X86_H */
