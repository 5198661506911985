// SPDX-License-Identifier: GPL-2.0
/* The fast walk with ORC: by rules, and by the kernel's unwinder wherever there is none. */

#include <linux/sched/task_stack.h>

#include "rules.h"
#include "x86.h"

/* As much of the unwinder's state as the rules need. */
struct cursor {
	unsigned long sp;
	unsigned long bp;
	unsigned long begin;	/* of the stack that @sp is on */
	unsigned long end;
	union ks_rule rule;	/* of the last frame saved */
};

/* Is the next step the one to user space, or off a kernel thread's stack? */
static bool ends_here(const struct cursor *at)
{
	struct pt_regs *regs = (struct pt_regs *)(at->sp + at->rule.offset);

	return at->rule.kind == KS_RULE_END ||
	       (at->rule.kind == KS_RULE_REGS && (unsigned long)(regs + 1) <= at->end &&
		user_mode(regs));
}

/*
 * Steps by rules as far as they go. A step is taken only if it stays on this
 * stack and finds an address that has a rule too: so the kernel has accepted that
 * address before, and it is neither a trampoline nor generated code.
 *
 * Gives false if the walk is over, and true if the next step is the kernel's.
 */
static __always_inline bool follow_rules(struct ks_walk *walk, struct cursor *at)
{
	struct ks_stack *stack = walk->stack;
	unsigned long *frame = stack->frames + stack->nr, *last = stack->frames + walk->limit;
	unsigned long sp = at->sp, bp = at->bp, end = at->end, unknown = 0;
	union ks_rule rule = { at->rule.word };

	while (frame != last) {
		unsigned long next, ip;
		union ks_rule found;

		if (likely(ks_rule_kind(rule) == KS_RULE_SP))
			next = sp + ks_rule_offset(rule);
		else if (ks_rule_kind(rule) == KS_RULE_BP && bp >= sp && bp < end)
			next = bp + ks_rule_offset(rule);
		else
			break;
		if (unlikely(next > end))
			break;

		/* A rule reads only from its base up to @next. */
		ip = READ_ONCE_NOCHECK(((unsigned long *)next)[-1]);
		found = ks_rules_find(ip);
		if (unlikely(!found.word)) {
			unknown = next - sizeof(long);
			break;
		}
		if (ks_rule_bp_slot(rule))
			bp = READ_ONCE_NOCHECK(((unsigned long *)next)[-ks_rule_bp_slot(rule)]);

		*frame++ = ip;
		sp = next;
		rule.word = found.word;
	}

	stack->nr = frame - stack->frames;
	at->sp = sp;
	at->bp = bp;
	at->rule.word = rule.word;
	if (unknown)
		return !ks_walk_splice(walk, unknown, READ_ONCE_NOCHECK(*(unsigned long *)unknown));
	return !ends_here(at);
}

/* Lets the kernel step from a return address, and learns from it if need be. */
static void kernel_step(struct ks_walk *walk, struct unwind_state *state, const struct cursor *at)
{
	state->sp = at->sp;
	state->bp = at->bp;
	state->ip = walk->stack->frames[walk->stack->nr - 1];

	if (at->rule.word)
		unwind_next_frame(state);
	else
		ks_rules_step_and_learn(state);
}

/* Goes on from a step of the kernel's, by rules wherever there are some. */
static void walk_mixed(struct ks_walk *walk, struct unwind_state *state)
{
	while (ks_walk_take_frame(walk, state)) {
		struct cursor at = {
			.sp = state->sp,
			.bp = state->bp,
			.begin = (unsigned long)state->stack_info.begin,
			.end = (unsigned long)state->stack_info.end,
		};

		/* After an interrupt frame or a guess, the next step needs more than sp and bp. */
		if (state->regs || state->signal || unwind_error(state) || at.sp < at.begin ||
		    at.sp > at.end) {
			unwind_next_frame(state);
			continue;
		}

		at.rule = ks_rules_find(state->ip);
		if (!follow_rules(walk, &at))
			return;
		kernel_step(walk, state, &at);
	}
}

/*
 * Starts the kernel's unwinder where the rules have stopped. @left has the bit of a stack
 * that the rules have already left, which the unwinder must not enter again.
 */
static void hand_over(struct ks_walk *walk, const struct cursor *at, unsigned long left)
{
	struct stack_info *irq = this_cpu_ptr(&ks_irq_stack);
	struct unwind_state state = { .task = current };

	if (walk->stack->nr == 1) {
		ks_walk_start(walk, &state);
	} else {
		if (at->begin == (unsigned long)irq->begin)
			state.stack_info = *irq;
		else
			state.stack_info = (struct stack_info){
				STACK_TYPE_TASK, (void *)at->begin, (void *)at->end
			};
		state.stack_mask = BIT(state.stack_info.type) | left;
		kernel_step(walk, &state, at);
	}

	walk_mixed(walk, &state);
}

/*
 * Two rules read the caller's sp from the stack. They are too rare for the loop, so
 * these give in @to a cursor from which a plain rule takes the same step.
 */
static bool follow_link(const struct cursor *at, struct cursor *to)
{
	to->begin = (unsigned long)task_stack_page(current);
	to->end = to->begin + THREAD_SIZE;
	if (at->begin == to->begin || at->sp + sizeof(long) > at->end)
		return false;

	to->sp = READ_ONCE_NOCHECK(*(unsigned long *)at->sp);
	to->rule.kind = KS_RULE_SP;
	return to->sp - to->begin < THREAD_SIZE;
}

static bool undo_alignment(const struct cursor *at, struct cursor *to)
{
	if (at->bp < at->sp + at->rule.offset || at->bp > at->end - sizeof(long))
		return false;

	to->sp = READ_ONCE_NOCHECK(*(unsigned long *)(at->bp - at->rule.offset)) - sizeof(long);
	to->bp = READ_ONCE_NOCHECK(*(unsigned long *)at->bp);
	to->rule = KS_RULE_AT_ENTRY;
	return to->sp > at->bp && to->sp < at->end;
}

/* Goes on from where the plain rules have stopped, on the stack that they began on. */
static noinline void walk_on(struct ks_walk *walk, struct cursor *at)
{
	unsigned long first = at->begin;

	for (;;) {
		unsigned int nr = walk->stack->nr;
		struct cursor to = *at;

		if (!(at->rule.kind == KS_RULE_LINK && follow_link(at, &to)) &&
		    !(at->rule.kind == KS_RULE_ALIGNED && undo_alignment(at, &to)))
			break;
		if (!follow_rules(walk, &to))
			return;
		if (walk->stack->nr == nr)
			break;
		*at = to;
	}
	hand_over(walk, at, at->begin == first ? 0 : BIT(STACK_TYPE_IRQ));
}

void ks_unwind_fast(struct ks_walk *walk)
{
	struct cursor at = {
		.sp = walk->regs->sp,
		.bp = walk->regs->bp,
		.begin = (unsigned long)task_stack_page(current),
		.rule = KS_RULE_AT_ENTRY,
	};

	at.end = at.begin + THREAD_SIZE;
	if (at.sp - at.begin >= THREAD_SIZE) {
		at.begin = (unsigned long)__this_cpu_read(ks_irq_stack.begin);
		at.end = (unsigned long)__this_cpu_read(ks_irq_stack.end);
		if (at.sp < at.begin || at.sp >= at.end)
			at.rule = (union ks_rule){ .kind = KS_RULE_KERNEL };
	}

	if (follow_rules(walk, &at))
		walk_on(walk, &at);
}
