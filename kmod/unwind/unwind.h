/* SPDX-License-Identifier: GPL-2.0 */
/* Saves the stack of a function that is being entered. */
#ifndef _KS_UNWIND_H
#define _KS_UNWIND_H

#include <linux/ptrace.h>

#include "parse/settings.h"
#include "stack.h"

/* One walk up the stack, which starts with frame 0 saved. */
struct ks_walk {
	struct ks_stack *stack;
	struct pt_regs *regs;
	/* The stack saved by the open call whose return address is at @slot, or NULL. */
	const struct ks_stack *(*saved_stack)(unsigned long slot);
	unsigned long last_slot;	/* if not 0, a hooked return address that ends it */
	unsigned int limit;		/* frames */
	unsigned int kernel_steps;
};

/* What unwinder=verify has seen. */
struct ks_verify_stats {
	u64 mismatches;
	u64 steps_fast;
	u64 steps_kernel;
};

int ks_unwind_init(void);
void ks_unwind_exit(void);
void ks_unwind_verify(struct ks_walk *walk, struct ks_verify_stats *stats);

/* Each architecture's part. */
void ks_unwind_arch_init(void);
void ks_unwind_kernel(struct ks_walk *walk);
#ifdef CONFIG_UNWINDER_ORC
void ks_unwind_fast(struct ks_walk *walk);
#else
#define ks_unwind_fast ks_unwind_kernel
#endif

/* For the architectures. */
bool ks_walk_add(struct ks_walk *walk, unsigned long ip, bool exact);
bool ks_walk_add_caller(struct ks_walk *walk, unsigned long ip);
bool ks_walk_splice(struct ks_walk *walk, unsigned long slot, unsigned long ip);

/**
 * ks_unwind() - save the stack of a function that is being entered
 * @walk: the caller's. Its stack has room for its limit, and is flagged if there are more frames.
 * @function: frame 0
 * @unwinder: which walk to use
 * @stats: where KS_UNWINDER_VERIFY counts
 *
 * Context: An entry handler. It uses per-CPU scratch space, so calls must not nest on a CPU.
 */
static __always_inline void ks_unwind(struct ks_walk *walk, unsigned long function,
				      enum ks_unwinder unwinder,
				      struct ks_verify_stats __percpu *stats)
{
	struct ks_stack *stack = walk->stack;

	bitmap_zero(stack->exact, KS_MAX_FRAMES);
	if (unlikely(!walk->limit)) {
		stack->nr = 0;
		stack->flags = KS_STACK_TRUNCATED;
		return;
	}

	stack->nr = 1;
	stack->flags = 0;
	stack->frames[0] = function;

	if (likely(unwinder == KS_UNWINDER_AUTO))
		ks_unwind_fast(walk);
	else if (unwinder == KS_UNWINDER_KERNEL)
		ks_unwind_kernel(walk);
	else
		ks_unwind_verify(walk, this_cpu_ptr(stats));
}

#endif /* _KS_UNWIND_H */
