// SPDX-License-Identifier: GPL-2.0
/* Turns a walk that needed only rules into a path. The rules of its frames say what it read. */

#include <linux/sched/task_stack.h>

#include "rules.h"
#include "steps.h"

/* A move and a check for each frame, and the end. */
#define MAX_STEPS	(2 * KS_MAX_FRAMES + 4)

struct draft {
	unsigned int nr;
	unsigned int sp;	/* as an offset from the base */
	unsigned int saved_bp;	/* as in a step */
	union ks_step steps[MAX_STEPS];
};

static struct draft __percpu *drafts;

int ks_paths_learn_init(void)
{
	drafts = alloc_percpu(struct draft);
	return drafts ? 0 : -ENOMEM;
}

void ks_paths_learn_exit(void)
{
	free_percpu(drafts);
}

static bool add_check(struct draft *draft, unsigned long offset, unsigned long word)
{
	if (offset > S16_MAX || !word || (long)word != (s32)word)
		return false;
	draft->steps[draft->nr++] = (union ks_step){ .word = word, .offset = offset };
	return true;
}

static void add_op(struct draft *draft, enum ks_op op, u16 saved_bp, u8 below_bp)
{
	u16 offset = draft->steps[draft->nr - 1].offset;

	draft->steps[draft->nr++] = (union ks_step){
		.saved_bp = saved_bp, .offset = offset, .op = op, .below_bp = below_bp
	};
}

static void add_move(struct draft *draft, enum ks_op op, u8 below_bp)
{
	add_op(draft, op, draft->saved_bp, below_bp);
	draft->sp = 0;
	draft->saved_bp = 0;
}

/* The step by @rule, which has found the return address @ip. */
static bool add_frame(struct draft *draft, union ks_rule rule, unsigned long ip)
{
	switch (rule.kind) {
	case KS_RULE_SP:
		break;
	case KS_RULE_BP:
		add_move(draft, KS_OP_BP, 0);
		break;
	case KS_RULE_LINK:
		add_move(draft, KS_OP_LINK, 0);
		break;
	case KS_RULE_ALIGNED:
		add_move(draft, KS_OP_ALIGNED, rule.offset);
		rule = KS_RULE_AT_ENTRY;
		break;
	default:
		return false;
	}

	draft->sp += rule.offset;
	if (rule.bp_slot)
		draft->saved_bp = 1 + draft->sp - rule.bp_slot * sizeof(long);
	return add_check(draft, draft->sp - sizeof(long), ip);
}

static bool add_hooked_end(struct draft *draft, union ks_rule rule, const struct ks_walk *walk)
{
	if (!add_frame(draft, rule, walk->trampoline))
		return false;

	add_op(draft, KS_OP_HOOKED, 0, 0);
	draft->steps[draft->nr++].bits = ks_hooker_of(walk);
	return true;
}

static bool add_end(struct draft *draft, union ks_rule rule, const struct ks_walk *walk)
{
	unsigned long cs = draft->sp + rule.offset + offsetof(struct pt_regs, cs);

	/* It has missed the return address that it was to end at. */
	if (walk->last_slot)
		return false;

	if (rule.kind == KS_RULE_REGS) {
		if (!user_mode(task_pt_regs(current)) ||
		    !add_check(draft, cs, *(unsigned long *)&task_pt_regs(current)->cs))
			return false;
	} else if (rule.kind != KS_RULE_END) {
		return false;
	}
	add_op(draft, KS_OP_DONE, 0, 0);
	return true;
}

static bool write_draft(struct draft *draft, const struct ks_walk *walk)
{
	unsigned int nr = walk->trampoline ? walk->nr_walked : walk->stack->nr;
	union ks_rule rule = KS_RULE_AT_ENTRY;

	draft->nr = 0;
	draft->sp = 0;
	draft->saved_bp = 0;
	for (unsigned int i = 1; i < nr; i++) {
		if (!add_frame(draft, rule, walk->stack->frames[i]))
			return false;
		rule = ks_rules_find(walk->stack->frames[i]);
	}

	if (walk->trampoline)
		return add_hooked_end(draft, rule, walk);
	return add_end(draft, rule, walk);
}

/* Where a new path is to branch off, and the steps that it needs from there. */
struct fork {
	struct ks_fork at;
	const union ks_step *rest;
	bool at_hooker;		/* then it needs none */
};

static bool is_same_step(union ks_step old, union ks_step new)
{
	/* A draft has none yet, and it depends on what follows. */
	if (old.op > KS_OP_HOOKED)
		old.reach = 0;
	return old.bits == new.bits;
}

/*
 * Follows the paths that begin as the draft does. Gives false if one of them is the draft.
 * One that takes other steps from the same words is of code that has gone, and gets hidden.
 */
static bool find_fork(const struct ks_paths *paths, struct fork *fork)
{
	const struct ks_path *path;

	while ((path = ks_paths_branch(paths, fork->at.from, fork->at.word))) {
		const union ks_step *old = ks_steps_of(path), *new = fork->rest;

		if (fork->at_hooker)
			return !ks_known_stack_recheck((struct ks_known_stack *)old);
		while (is_same_step(*old, *new) && old->op != KS_OP_DONE && old->op != KS_OP_HOOKED) {
			old++;
			new++;
		}
		if (old->op != new->op || old->offset != new->offset || old->op > KS_OP_HOOKED)
			break;

		if (old->op == KS_OP_CHECK) {
			*fork = (struct fork){ { (unsigned long)old, (long)new->word }, new + 1 };
		} else if (old->op == KS_OP_HOOKED && old[1].bits != new[1].bits) {
			*fork = (struct fork){ { (unsigned long)(old + 1), new[1].bits }, new + 2, true };
		} else {
			old += old->op == KS_OP_HOOKED ? 2 : 1;
			return !ks_known_stack_recheck((struct ks_known_stack *)old);
		}
	}
	return true;
}

/* The step that ends a run of checks has the offset of the last. */
static u16 reach_from(const union ks_step *step)
{
	while (step->op == KS_OP_CHECK)
		step++;
	return step->offset;
}

static void set_reaches(struct ks_path *path)
{
	union ks_step *step = ks_steps_of(path);

	path->reach = reach_from(step);
	for (; step->op != KS_OP_DONE && step->op != KS_OP_HOOKED; step++)
		if (step->op != KS_OP_CHECK)
			step->reach = reach_from(step + 1);
}

struct ks_known_stack *ks_paths_learn(struct ks_paths *paths, unsigned long key,
				      const struct ks_walk *walk)
{
	struct draft *draft = this_cpu_ptr(drafts);
	struct ks_path *path;
	struct fork fork;
	size_t nr;

	if (!ks_paths_can_keep(paths, walk) || !write_draft(draft, walk))
		return NULL;

	/* The first check is of the word at sp, which finds the path. */
	fork = (struct fork){ { key, (long)draft->steps[0].word }, draft->steps + 1 };
	if (!find_fork(paths, &fork))
		return NULL;

	nr = draft->steps + draft->nr - fork.rest;
	path = ks_paths_make(paths, &fork.at, nr, walk->stack);
	if (!path)
		return NULL;
	memcpy(path->words, fork.rest, nr * sizeof(*fork.rest));
	if (nr)
		set_reaches(path);
	return ks_paths_publish(paths, path, nr, walk->stack);
}
