/* SPDX-License-Identifier: GPL-2.0 */
/* Saves the stack of a function that is being entered. */
#ifndef _KS_UNWIND_H
#define _KS_UNWIND_H

#include "arch/arch.h"
#include "parse/settings.h"
#include "stack.h"

/* Gives the stack saved by the open call that has this ks_return_slot(), or NULL. */
typedef const struct ks_stack *(*ks_saved_stack_fn)(unsigned long slot);

/* One walk up the stack, which starts with frame 0 saved. */
struct ks_walk {
	struct ks_stack *stack;
	struct pt_regs *regs;
	ks_saved_stack_fn saved_stack;
	/* For a KS_STACK_RELATIVE one: the slot and the return address of the call that it ends in. */
	unsigned long last_slot;
	unsigned long last_caller;
	unsigned int limit;		/* frames */

	/* How it went. */
	unsigned int kernel_steps;
	unsigned long trampoline;	/* if it ended at a hooked return address */
	unsigned int nr_walked;		/* the frames that it had then */
	const struct ks_stack *outer;	/* where the others came from, if there are any */
};

/* What unwinder=verify has seen. */
struct ks_verify_stats {
	u64 compared;			/* calls */
	u64 uncompared;			/* those that there was no time for */
	u64 mismatches;
	u64 steps_fast;
	u64 steps_kernel;
	u64 paths;
};

int ks_unwind_init(void);
void ks_unwind_exit(void);
void ks_unwind(struct ks_walk *walk, unsigned long function, enum ks_unwinder unwinder,
	       struct ks_verify_stats __percpu *stats);

/* Each architecture's part. */
void ks_unwind_arch_init(void);
void ks_unwind_kernel(struct ks_walk *walk);
void ks_unwind_fast(struct ks_walk *walk);

/* For the architectures. */
extern unsigned long ks_graph_trampoline, ks_kretprobe_trampoline;

static __always_inline bool ks_is_trampoline(unsigned long ip)
{
	return ip == ks_graph_trampoline || ip == ks_kretprobe_trampoline;
}

bool ks_walk_add(struct ks_walk *walk, unsigned long ip, bool exact);
bool ks_walk_splice(struct ks_walk *walk, unsigned long slot, unsigned long ip);

#endif /* _KS_UNWIND_H */
