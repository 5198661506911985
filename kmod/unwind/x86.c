// SPDX-License-Identifier: GPL-2.0
/* The kernel's walk from the probe's registers. */

#include <linux/sched/task_stack.h>

#include "symbols/vmlinux.h"
#include "x86.h"

/* Words from a copied return address to the original: a cache line's padding and a register. */
#define ORIGINAL_WITHIN	(SMP_CACHE_BYTES / sizeof(long) + 1)

DEFINE_PER_CPU(struct stack_info, ks_irq_stack);
static struct ks_range trampoline, trampoline_callback, optimized_callback;

void ks_unwind_arch_init(void)
{
	if (!IS_ENABLED(CONFIG_UNWINDER_FRAME_POINTER))
		return;
	trampoline = ks_vmlinux_find(KS_KRETPROBE_TRAMPOLINE);
	trampoline_callback = ks_vmlinux_find("arch_rethook_trampoline_callback");
	optimized_callback = ks_vmlinux_find("optimized_callback");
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

/*
 * With frame pointers, starts at a return address that is in no link of the chain. The unwinder
 * allows for that after a call to address 0, and sees through any hook there too.
 */
static void start_at_slot(struct unwind_state *state, unsigned long slot, unsigned long bp)
{
	struct pt_regs called = { .sp = slot, .bp = bp };

	unwind_start(state, current, &called, NULL);
	if (last_slot(state) != slot)
		*state = (struct unwind_state){ .error = true };
}

/*
 * Starts the kernel's unwinder at the probed function's caller. The function has no frame yet,
 * so a chain of frame pointers would skip that caller.
 */
void ks_walk_start(const struct ks_walk *walk, struct unwind_state *state)
{
	if (IS_ENABLED(CONFIG_UNWINDER_ORC))
		unwind_start(state, current, walk->regs, NULL);
	else
		start_at_slot(state, walk->regs->sp, walk->regs->bp);

	if (state->stack_info.type == STACK_TYPE_IRQ)
		*this_cpu_ptr(&ks_irq_stack) = state->stack_info;
}

/* Whether the unwinder has read @hook and found no tracer that put it in that slot. */
static bool is_unresolved(const struct unwind_state *state, unsigned long hook)
{
	return !state->ip || state->ip == hook;
}

/*
 * A function that aligns its stack may put a copy of its return address in the chain of frame
 * pointers. Hooks are known by the original's slot, so the unwinder loses its way there. Moves
 * it to the original, which is above the padding and below the caller's link.
 */
static void leave_copied_hook(struct unwind_state *state)
{
	const unsigned long *copy = (const unsigned long *)last_slot(state), *end;
	unsigned long hook, bp;

	if (unwind_done(state) || state->regs)
		return;
	hook = READ_ONCE_NOCHECK(*copy);
	if (!ks_is_trampoline(hook) || !is_unresolved(state, hook))
		return;

	bp = READ_ONCE_NOCHECK(copy[-1]);
	end = min_t(const unsigned long *, copy + 1 + ORIGINAL_WITHIN, state->stack_info.end);
	if (bp > (unsigned long)copy)
		end = min(end, (const unsigned long *)bp);

	for (const unsigned long *slot = copy + 1; slot < end; slot++) {
		struct unwind_state original;

		if (READ_ONCE_NOCHECK(*slot) != hook)
			continue;
		start_at_slot(&original, (unsigned long)slot, bp);
		if (!is_unresolved(&original, hook)) {
			*state = original;
			return;
		}
	}
}

/* Unlike a step, a start does not warn if @slot is on none of the task's and the CPU's stacks. */
static bool is_on_known_stack(unsigned long slot)
{
	struct unwind_state state;

	start_at_slot(&state, slot, slot);
	return !unwind_done(&state);
}

/*
 * Whether the frame pointer in the registers of an interrupt leads nowhere. The unwinder would
 * name a stale address, or print a warning and a dump of the stack.
 */
static bool is_chain_broken(struct unwind_state *state)
{
	const struct pt_regs *regs = state->regs;

	if (!regs)
		return false;

	/* A probe's trampoline points it at the registers that it saves, which these fill in. */
	if (ks_range_has(&trampoline, regs->ip) || ks_range_has(&trampoline_callback, regs->ip) ||
	    ks_range_has(&optimized_callback, regs->ip))
		return true;

	/* Some are popped again. An optimised kprobe's trampoline has no name to know it by. */
	if (regs->bp < regs->sp && on_stack(&state->stack_info, (void *)regs->bp, sizeof(long)))
		return true;

	/* Halfway through a task switch, or in assembly that has another use for the register. */
	return !is_on_known_stack(regs->sp) || !is_on_known_stack((regs->bp & ~1UL) + sizeof(long));
}

/* A probe's trampoline pushes sp right after ss. Its callback corrects that, and sets ip and cs. */
static bool is_unfilled(const struct pt_regs *regs)
{
	return regs && regs->sp == (unsigned long)&regs->ss;
}

/* Gives false if the next frame cannot be trusted. */
static bool follow_chain(struct unwind_state *state)
{
	if (is_chain_broken(state))
		return false;
	unwind_next_frame(state);
	leave_copied_hook(state);
	return !is_unfilled(state->regs);
}

void ks_unwind_kernel(struct ks_walk *walk)
{
	struct unwind_state state;

	ks_walk_start(walk, &state);
	while (ks_walk_take_frame(walk, &state)) {
		if (!IS_ENABLED(CONFIG_UNWINDER_FRAME_POINTER)) {
			unwind_next_frame(&state);
		} else if (!follow_chain(&state)) {
			walk->stack->flags = KS_STACK_INCOMPLETE;
			return;
		}
	}
}
