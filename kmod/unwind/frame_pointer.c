// SPDX-License-Identifier: GPL-2.0
/*
 * The fast walk with frame pointers. It follows the chain up the IRQ stack and the task's, and
 * leaves the whole walk to the kernel if it meets anything else, such as an interrupt's frame.
 */

#include <linux/sched/task_stack.h>

#include "x86.h"

/* What a frame pointer points to. */
struct link {
	const struct link *next;
	unsigned long ip;
};

static __always_inline bool is_between(const struct link *link, const void *begin, const void *end)
{
	/* An odd one points to the registers that an interrupt has saved. */
	return (const void *)link >= begin && link <= (const struct link *)end - 1 &&
	       IS_ALIGNED((unsigned long)link, sizeof(long));
}

/* Gives false if the walk needs the kernel's unwinder. */
static bool follow_chain(struct ks_walk *walk)
{
	const struct link *first = (const struct link *)task_pt_regs(current) - 1;
	const struct link *link = (const void *)walk->regs->sp - sizeof(long);
	const struct link *next = (const void *)walk->regs->bp;
	const void *task_stack = task_stack_page(current), *end = first + 1;
	struct ks_stack *stack = walk->stack;

	if (!is_between(link, task_stack, end)) {
		end = __this_cpu_read(ks_irq_stack.end);
		if (!end || !is_between(link, __this_cpu_read(ks_irq_stack.begin), end))
			return false;
	}

	for (;;) {
		unsigned long ip = READ_ONCE_NOCHECK(link->ip);

		if (unlikely(ks_is_trampoline(ip)))
			return ks_walk_splice(walk, (unsigned long)&link->ip, ip);
		if (unlikely(ip < __START_KERNEL_map))
			return false;
		if (unlikely(stack->nr == walk->limit)) {
			stack->flags = KS_STACK_TRUNCATED;
			return true;
		}
		stack->frames[stack->nr++] = ip;
		if (link == first)
			return true;

		if (unlikely(!is_between(next, link + 1, end))) {
			if (end == first + 1 || !is_between(next, task_stack, first + 1))
				return false;
			end = first + 1;
		}
		link = next;
		next = READ_ONCE_NOCHECK(link->next);
	}
}

void ks_unwind_fast(struct ks_walk *walk)
{
	if (follow_chain(walk))
		return;
	walk->stack->nr = 1;
	ks_unwind_kernel(walk);
}
