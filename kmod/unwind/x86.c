// SPDX-License-Identifier: GPL-2.0
/* The kernel's walk from the probe's registers. */

#include <linux/sched/task_stack.h>

#include "x86.h"

DEFINE_PER_CPU(struct stack_info, ks_irq_stack);

void ks_unwind_arch_init(void)
{
}

/* Where the unwinder read its last return address. */
static unsigned long last_slot(const struct unwind_state *state)
{
#ifdef CONFIG_UNWINDER_ORC
	return state->sp - sizeof(long);
#else
	return (unsigned long)(state->bp + 1);
#endif
}

/*
 * ORC has no data for BPF code. The unwinder guesses that it has a frame pointer, and
 * reports an error from then on even if the guess was right. It was, if the walk ends
 * where every task's first frame is: just below the room for the user's registers.
 */
static bool ended_early(struct unwind_state *state)
{
	if (IS_ENABLED(CONFIG_UNWINDER_ORC) &&
	    last_slot(state) + sizeof(long) == (unsigned long)task_pt_regs(current))
		return false;
	return unwind_error(state);
}

/* Takes the frame that the kernel has stepped to. Gives false if the walk is over. */
bool ks_walk_take_frame(struct ks_walk *walk, struct unwind_state *state)
{
	walk->kernel_steps++;

	if (unwind_done(state)) {
		if (ended_early(state))
			walk->stack->flags = KS_STACK_INCOMPLETE;
		return false;
	}
	if (state->regs && user_mode(state->regs))
		return false;

	/* The unwinder cannot see through a kretprobe that sits on top of function_graph. */
	if (ks_walk_splice(walk, last_slot(state), state->ip))
		return false;

	return ks_walk_add(walk, unwind_get_return_address(state), state->regs);
}

/* Starts the kernel's unwinder at the probed function's caller. */
void ks_walk_start(const struct ks_walk *walk, struct unwind_state *state)
{
	if (IS_ENABLED(CONFIG_UNWINDER_ORC)) {
		unwind_start(state, current, walk->regs, NULL);
	} else {
		/*
		 * The function has no frame yet, so the chain skips its caller. The unwinder
		 * allows for that after a call to address 0, and sees through any hook there too.
		 */
		struct pt_regs called = { .sp = walk->regs->sp, .bp = walk->regs->bp };

		unwind_start(state, current, &called, NULL);
		if (last_slot(state) != called.sp)
			*state = (struct unwind_state){ .error = true };
	}

	if (state->stack_info.type == STACK_TYPE_IRQ)
		*this_cpu_ptr(&ks_irq_stack) = state->stack_info;
}

void ks_unwind_kernel(struct ks_walk *walk)
{
	struct unwind_state state;

	ks_walk_start(walk, &state);
	while (ks_walk_take_frame(walk, &state))
		unwind_next_frame(&state);
}
