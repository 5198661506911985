// SPDX-License-Identifier: GPL-2.0
/* What the walks of all architectures share. */

#include <linux/percpu.h>

#include "paths.h"
#include "rules.h"
#include "symbols/vmlinux.h"
#include "unwind.h"

unsigned long ks_graph_trampoline __read_mostly;
unsigned long ks_kretprobe_trampoline __read_mostly;
static struct ks_stack __percpu *verify_stack;	/* the fast walk's result, to compare */

/**
 * ks_unwind_init() - find the trampolines and set up the walks
 *
 * Context: Module init, after ks_vmlinux_init().
 * Return: 0 or -ENOMEM.
 */
int ks_unwind_init(void)
{
	ks_graph_trampoline = ks_vmlinux_find("return_to_handler").start;
	ks_kretprobe_trampoline = ks_vmlinux_find(KS_KRETPROBE_TRAMPOLINE).start;
	ks_unwind_arch_init();
	ks_rules_init();

	verify_stack = __alloc_percpu(ks_stack_size(KS_MAX_FRAMES), __alignof__(struct ks_stack));
	if (verify_stack && !ks_paths_learn_init())
		return 0;

	free_percpu(verify_stack);
	return -ENOMEM;
}

/**
 * ks_unwind_exit() - undo ks_unwind_init()
 *
 * Context: Module exit, when no handler can run.
 */
void ks_unwind_exit(void)
{
	ks_paths_learn_exit();
	free_percpu(verify_stack);
}

/* Adds a frame. Gives false if the walk is over. */
bool ks_walk_add(struct ks_walk *walk, unsigned long ip, bool exact)
{
	struct ks_stack *stack = walk->stack;

	if (!ip || ks_is_trampoline(ip)) {
		stack->flags = KS_STACK_INCOMPLETE;
		return false;
	}
	if (stack->nr == walk->limit) {
		stack->flags = KS_STACK_TRUNCATED;
		return false;
	}

	if (exact)
		__set_bit(stack->nr, stack->exact);
	stack->frames[stack->nr++] = ip;
	return true;
}

/*
 * @ip is the return address that was read from @slot. If one of our probes has hooked
 * it, that call has saved the rest of the stack, which cannot have changed since. Ends
 * the walk with a copy of that and gives true, if it can.
 */
bool ks_walk_splice(struct ks_walk *walk, unsigned long slot, unsigned long ip)
{
	struct ks_stack *stack = walk->stack;
	unsigned int room = walk->limit - stack->nr;
	const struct ks_stack *outer;
	unsigned int callers, nr, i;

	/* An open call may still name a slot that has been given another return address. */
	if (!ks_is_trampoline(ip))
		return false;
	if (slot == walk->last_slot) {
		walk->trampoline = ip;
		walk->nr_walked = stack->nr;
		return true;
	}
	outer = walk->saved_stack(slot);
	if (!outer)
		return false;

	callers = outer->nr - 1;
	if (outer->flags && callers < room)
		return false;

	walk->trampoline = ip;
	walk->nr_walked = stack->nr;
	walk->outer = outer;

	nr = min(callers, room);
	memcpy(&stack->frames[stack->nr], &outer->frames[1], nr * sizeof(long));
	if (outer->exact[0] | outer->exact[1])
		for_each_set_bit(i, outer->exact, nr + 1)
			__set_bit(stack->nr + i - 1, stack->exact);

	stack->nr += nr;
	stack->flags = callers > room ? KS_STACK_TRUNCATED : outer->flags;
	return true;
}

/* The fast walk stops at the last slot. The kernel's sees through that, and goes on. */
static void make_relative(const struct ks_walk *walk)
{
	struct ks_stack *stack = walk->stack;
	bool tail_call = ks_return_slot(walk->regs) == walk->last_slot;

	if (!walk->last_slot)
		return;

	/* A function that calls itself has the same return address as its callee. */
	for (unsigned int i = tail_call ? 1 : 2; i < stack->nr; i++) {
		if (stack->frames[i] == walk->last_caller) {
			bitmap_clear(stack->exact, i, KS_MAX_FRAMES - i);
			stack->nr = i;
			stack->flags = 0;
		}
	}
	stack->flags |= KS_STACK_RELATIVE;
}

/* Runs both walks. It keeps the kernel's stack, and how the fast walk went if that agrees. */
static void verify(struct ks_walk *walk, struct ks_verify_stats *stats)
{
	struct ks_stack *stack = walk->stack;
	struct ks_walk fast = *walk;
	unsigned int steps;

	fast.stack = this_cpu_ptr(verify_stack);
	memcpy(fast.stack, stack, ks_stack_size(1));
	ks_unwind_fast(&fast);
	make_relative(&fast);
	ks_unwind_kernel(walk);
	make_relative(walk);

	/* A walk takes one step to each caller, and one more to find that the stack ends. */
	steps = max(fast.stack->nr, fast.kernel_steps);
	stats->compared++;
	stats->steps_fast += steps - fast.kernel_steps;
	stats->steps_kernel += fast.kernel_steps;

	if (ks_stack_equal(fast.stack, stack) &&
	    bitmap_equal(fast.stack->exact, stack->exact, KS_MAX_FRAMES)) {
		*walk = fast;
		walk->stack = stack;
	} else {
		stats->mismatches++;
	}
}

/**
 * ks_unwind() - save the stack of a function that is being entered
 * @walk: the caller's. Its stack has room for its limit, and is flagged if there are more frames.
 * @function: frame 0
 * @unwinder: which walk to use
 * @stats: where KS_UNWINDER_VERIFY counts
 *
 * Context: An entry handler. It uses per-CPU scratch space, so calls must not nest on a CPU.
 */
void ks_unwind(struct ks_walk *walk, unsigned long function, enum ks_unwinder unwinder,
	       struct ks_verify_stats __percpu *stats)
{
	struct ks_stack *stack = walk->stack;

	bitmap_zero(stack->exact, KS_MAX_FRAMES);
	stack->nr = 0;
	stack->flags = KS_STACK_TRUNCATED;
	if (walk->limit) {
		stack->frames[stack->nr++] = function;
		stack->flags = 0;

		if (unwinder == KS_UNWINDER_VERIFY)
			return verify(walk, this_cpu_ptr(stats));
		if (unwinder == KS_UNWINDER_AUTO)
			ks_unwind_fast(walk);
		else
			ks_unwind_kernel(walk);
	}
	make_relative(walk);
}
