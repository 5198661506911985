// SPDX-License-Identifier: GPL-2.0
/*
 * A call that is to fail never runs: one that had run and was then overruled would have allocated
 * or registered what its caller takes for absent. Its return is hooked like any other, so it is recorded.
 */

#include <linux/security.h>
#include <linux/slab.h>

#include "fault.h"
#include "link.h"
#include "nesting.h"
#include "where.h"

/* What one command "fault" has said. Its steps take effect one after the other. */
struct ks_faults {
	u64 since_ns;
	unsigned int nr;
	atomic_t done;
	atomic_t matches[KS_MAX_FAULTS];
	struct ks_fault_step steps[KS_MAX_FAULTS];
	struct rcu_head rcu;
};

/**
 * ks_faults_allowed() - tell whether this kernel lets calls be made to fail
 * @err: why not
 *
 * Context: process context.
 * Return: 0 or a negative errno.
 */
int ks_faults_allowed(struct ks_error *err)
{
	/* Every level of lockdown has this, and so keeps out the kernel's own fault injection. */
	if (security_locked_down(LOCKDOWN_DEBUGFS))
		return ks_fail(err, -EACCES, "kernel lockdown forbids making calls fail");
	return 0;
}

static void replace(struct ks_sink *sink, struct ks_faults *faults)
{
	struct ks_faults *old = rcu_replace_pointer(sink->faults, faults, true);

	if (old)
		kfree_rcu(old, rcu);
}

/**
 * ks_faults_set() - say which calls fail from now on
 * @sink: a private channel's
 * @steps: they are copied
 * @nr: how many, up to KS_MAX_FAULTS; with 0 no call fails
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_faults_set(struct ks_sink *sink, const struct ks_fault_step *steps, unsigned int nr,
		  struct ks_error *err)
{
	int ret = nr ? ks_faults_allowed(err) : 0;
	struct ks_faults *faults;

	if (ret)
		return ret;
	faults = kzalloc(sizeof(*faults), GFP_KERNEL);
	if (!faults)
		return ks_fail_nomem(err);

	faults->since_ns = ktime_get_ns();
	faults->nr = nr;
	memcpy(faults->steps, steps, nr * sizeof(*steps));
	replace(sink, faults);
	return 0;
}

/**
 * ks_faults_clear() - free what ks_faults_set() has made
 * @sink: any
 *
 * Context: under ks_config_lock.
 */
void ks_faults_clear(struct ks_sink *sink)
{
	replace(sink, NULL);
}

/* A thread that was only woken may serve others too, and so may the work that it queues. */
static bool has_passed_a_thread(u64 kinds)
{
	for (; kinds; kinds >>= KS_LINK_KIND_BITS)
		if ((u8)kinds == KS_LINK_THREAD)
			return true;
	return false;
}

/* By a root, by the work that one has handed over, or by a new thread that one has woken. */
static bool is_caused_by_root(const struct ks_stash *stash, struct pt_regs *regs, u64 since_ns)
{
	const struct ks_stash *call = ks_nesting_in_tree(stash->sink, stash->who.context,
							 kernel_stack_pointer(regs));
	const struct ks_tree *tree = call ? call->branch.tree : NULL;
	const struct ks_links *links = ks_links_of(stash->sink);
	struct ks_ticket ticket;

	if (tree && (!tree->link || (ks_tree_link(tree)->call && !has_passed_a_thread(ks_tree_link(tree)->kinds))))
		return true;
	return links && stash->who.context == KS_CONTEXT_TASK && current->flags & PF_KTHREAD &&
	       current->start_time >= since_ns && ks_links_get(links, KS_LINK_THREAD, (unsigned long)current, &ticket) &&
	       ticket.link.call && !has_passed_a_thread(ticket.link.kinds >> KS_LINK_KIND_BITS);
}

static bool may_fail(const struct ks_stash *stash, struct pt_regs *regs, u64 since_ns)
{
	const struct ks_function *function = stash->function;

	if (function->site->plans.where && !ks_where_is_met(function, regs))
		return false;
	if (function->policy->settings.scope == KS_SCOPE_LEAF)
		return is_caused_by_root(stash, regs, since_ns);
	/* The task filters have chosen, but they also keep an interrupt on top of the task. */
	return stash->who.context == KS_CONTEXT_TASK;
}

static bool is_on_path(const struct ks_fault_step *step, const struct ks_stack *stack)
{
	u32 path = 0;

	if (stack->nr < step->frames)
		return false;
	for (unsigned int i = 0; i < step->frames; i++)
		path = ks_fault_path_add(path, stack->frames[i]);
	return !step->frames || path == step->path;
}

static u64 result_of(const struct ks_fault_step *step, struct pt_regs *regs)
{
	unsigned long size = regs_get_kernel_argument(regs, 2);

	if (step->result == KS_GIVE_UNREAD)
		memset((void *)regs_get_kernel_argument(regs, 0), 0, size);
	return step->result == KS_GIVE_VALUE ? step->value : size;
}

/*
 * Runs in place of the function. No register could bring it the result, as a BPF trampoline may come
 * between. A task can be preempted here, so whoever removes the probe waits for RCU Tasks first.
 */
static u64 give_result(void)
{
	struct kretprobe_instance *ri;
	u64 result = 0;

	preempt_disable_notrace();
	ks_compat_for_each_instance(ri) {
		const struct ks_stash *stash = ks_own_stash(ri);

		if (stash && stash->flags & KS_CALL_FAULT) {
			result = stash->fault;
			break;
		}
	}
	preempt_enable_notrace();
	return result;
}

/**
 * ks_fault_consider() - make a call fail, if it is the one that is due
 * @stash: of a function with fail=1. It has its stack, and its return is sure to be hooked.
 * @regs: at the entry. They are changed if the call fails.
 *
 * Context: inside the guard.
 * Return: the flags for the call's record.
 */
u16 ks_fault_consider(struct ks_stash *stash, struct pt_regs *regs)
{
	struct ks_faults *faults = rcu_dereference_sched(stash->sink->faults);
	const struct ks_fault_step *step;
	unsigned int due;

	if (!faults || !may_fail(stash, regs, faults->since_ns))
		return 0;

	due = atomic_read(&faults->done);
	if (due >= faults->nr)
		return KS_CALL_FALLIBLE;
	step = &faults->steps[due];
	if (!is_on_path(step, ks_stash_stack(stash)) ||
	    (step->result != KS_GIVE_VALUE && !ks_settings_take_library(&stash->function->policy->settings)))
		return KS_CALL_FALLIBLE;
	if (step->nth) {
		if (atomic_inc_return(&faults->matches[due]) != step->nth)
			return KS_CALL_FALLIBLE;
		atomic_inc(&faults->done);
	}
	stash->fault = result_of(step, regs);
	instruction_pointer_set(regs, (unsigned long)give_result);
	return KS_CALL_FALLIBLE | KS_CALL_FAULT;
}
