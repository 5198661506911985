// SPDX-License-Identifier: GPL-2.0
/*
 * ORC's tables are private, so a rule is learnt by watching the unwinder. It
 * steps once over a model stack in which every word holds its own index, and
 * what it reads there shows where it looked. The rule is kept only if it also
 * gives what the unwinder found on the real stack.
 */

#include <linux/sched.h>
#include <linux/uaccess.h>
#include <asm/unwind.h>

#include "rules.h"
#include "symbols/history.h"
#include "symbols/vmlinux.h"

/* In words. A frame that does not fit below MODEL_BP is left to the kernel. */
#define MODEL_LINK	0	/* points to MODEL_SP, as the top of an IRQ stack points back */
#define MODEL_SP	1
#define MODEL_BP	1024
#define MODEL_ALIGNED	(MODEL_BP + 64)	/* the word N below MODEL_BP points N above this */
#define SAVED_SP_MAX	8
#define MODEL_WORDS	(MODEL_ALIGNED + SAVED_SP_MAX + 1)

/* Not canonical, so on no stack and in no text. */
#define MODEL_TAG	0x5a5a000000000000UL

u64 ks_rules[(1 << KS_RULE_BITS) + KS_RULE_WAYS - 1] ____cacheline_aligned;
static unsigned long model[MODEL_WORDS] __read_mostly;

void ks_rules_init(void)
{
	for (unsigned long i = 0; i < MODEL_WORDS; i++)
		model[i] = MODEL_TAG + i;
	model[MODEL_LINK] = (unsigned long)&model[MODEL_SP];
	for (int i = 1; i <= SAVED_SP_MAX; i++)
		model[MODEL_BP - i] = (unsigned long)&model[MODEL_ALIGNED + i];
}

static unsigned long model_index(unsigned long addr)
{
	return (addr - (unsigned long)model) / sizeof(long);
}

/* The rule of a step that read a return address, or KS_RULE_KERNEL. */
static union ks_rule call_rule(const struct unwind_state *state)
{
	const union ks_rule kernel = { .kind = KS_RULE_KERNEL };
	unsigned long sp = model_index(state->sp);
	unsigned long base = sp > MODEL_BP ? MODEL_BP : MODEL_SP;
	unsigned long bp_slot = 0;

	if (state->signal || state->sp % sizeof(long) || sp == MODEL_BP || sp >= MODEL_WORDS ||
	    state->ip != MODEL_TAG + sp - 1)
		return kernel;

	/* A function that aligns its stack, as udp_sendmsg() does, saves sp below bp. */
	if (sp > MODEL_ALIGNED && state->bp == MODEL_TAG + MODEL_BP)
		return (union ks_rule){
			.kind = KS_RULE_ALIGNED,
			.offset = (sp - MODEL_ALIGNED) * sizeof(long),
		};

	if (state->bp != (unsigned long)&model[MODEL_BP]) {
		bp_slot = sp - (state->bp - MODEL_TAG);
		if (!bp_slot || bp_slot > min(sp - base, (unsigned long)U8_MAX))
			return kernel;
	}

	return (union ks_rule){
		.kind = base == MODEL_BP ? KS_RULE_BP : KS_RULE_SP,
		.bp_slot = bp_slot,
		.offset = (sp - base) * sizeof(long),
	};
}

static union ks_rule model_step(unsigned long ip, unsigned int sp)
{
	struct unwind_state state = {
		.stack_info = { STACK_TYPE_TASK, model, model + MODEL_WORDS },
		.task = current,
		.error = true,	/* keeps the unwinder from warning */
		.sp = (unsigned long)&model[sp],
		.bp = (unsigned long)&model[MODEL_BP],
		.ip = ip,
	};
	unsigned long regs;

	if (!unwind_next_frame(&state))
		return (union ks_rule){ .kind = KS_RULE_KERNEL };
	if (!state.regs)
		return call_rule(&state);

	regs = model_index((unsigned long)state.regs);
	if (!state.full_regs || regs < sp || regs >= MODEL_BP / 2)
		return (union ks_rule){ .kind = KS_RULE_KERNEL };
	return (union ks_rule){ .kind = KS_RULE_REGS, .offset = (regs - sp) * sizeof(long) };
}

/* A step that switches stacks fails unless sp points at a link, and is then an ordinary one. */
static union ks_rule model_rule(unsigned long ip)
{
	union ks_rule rule = model_step(ip, MODEL_SP);

	if (rule.kind != KS_RULE_KERNEL)
		return rule;

	rule = model_step(ip, MODEL_LINK);
	rule.kind = rule.kind == KS_RULE_SP ? KS_RULE_LINK : KS_RULE_KERNEL;
	return rule;
}

/* The word at @addr, or 0 if there is none. */
static unsigned long peek(unsigned long addr)
{
	unsigned long word;

	return get_kernel_nofault(word, (unsigned long *)addr) ? 0 : word;
}

/* Does @rule lead from @sp and @bp to where the unwinder went? */
static bool rule_agrees(union ks_rule rule, unsigned long sp, unsigned long bp,
			struct unwind_state *after)
{
	unsigned long next = sp + rule.offset;

	switch (rule.kind) {
	case KS_RULE_REGS:
		return after->regs == (struct pt_regs *)next;
	case KS_RULE_BP:
		next = bp + rule.offset;
		break;
	case KS_RULE_ALIGNED:
		next = peek(bp - rule.offset);
		bp = peek(bp);
		break;
	case KS_RULE_LINK:
		next = peek(sp) + rule.offset;
		break;
	}
	if (rule.bp_slot)
		bp = peek(next - rule.bp_slot * sizeof(long));
	return !after->regs && after->sp == next && after->bp == bp;
}

/* Nobody is told when generated code is freed, so it gets no rules. */
static bool is_lasting_text(unsigned long ip)
{
	return ks_vmlinux_has(ip - 1) || ks_history_is_loaded(ip - 1, U64_MAX);
}

static u64 *free_slot(unsigned long ip)
{
	u64 *bucket = ks_rules_bucket(ip);

	for (int way = 0; way < KS_RULE_WAYS; way++)
		if (!READ_ONCE(bucket[way]))
			return &bucket[way];
	return NULL;
}

/*
 * Lets the kernel take the step from a return address that has no rule, and
 * learns the rule. Any context, with preemption off.
 */
void ks_rules_step_and_learn(struct unwind_state *state)
{
	unsigned long ip = state->ip, sp = state->sp, bp = state->bp;
	union ks_rule rule = { .kind = KS_RULE_END };
	u64 *slot;

	unwind_next_frame(state);

	slot = free_slot(ip);
	if (!slot || unwind_error(state) || (long)ip != (s32)ip || !is_lasting_text(ip))
		return;

	if (!unwind_done(state)) {
		rule = model_rule(ip);
		if (rule.kind != KS_RULE_KERNEL && !rule_agrees(rule, sp, bp, state))
			rule = (union ks_rule){ .kind = KS_RULE_KERNEL };
	}
	rule.ip = ip;

	/*
	 * Fully ordered, and pairs with ks_rules_forget(): either that sees the
	 * rule, or this sees that the text has gone.
	 */
	if (!cmpxchg(slot, 0, rule.word) && !is_lasting_text(ip))
		cmpxchg(slot, rule.word, 0);
}

/**
 * ks_rules_forget() - drop the rules for text that is going
 * @text: the range, which the history no longer lists as loaded
 *
 * The gaps that this leaves in the table can hide other rules, which are then learnt again.
 *
 * Context: Process context. Handlers may be running.
 */
void ks_rules_forget(const struct ks_range *text)
{
	/* The text is no longer listed as loaded: see ks_rules_step_and_learn(). */
	smp_mb();

	for (size_t i = 0; i < ARRAY_SIZE(ks_rules); i++) {
		union ks_rule rule = { READ_ONCE(ks_rules[i]) };

		if (ks_range_has(text, (long)rule.ip - 1))
			cmpxchg(&ks_rules[i], rule.word, 0);
	}
}
