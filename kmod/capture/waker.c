// SPDX-License-Identifier: GPL-2.0
/*
 * A task that sleeps in a tree leaves a mark, and whoever wakes it puts a ticket in its place.
 *
 * A kernel thread that a tree wakes is watched until somebody else gives it new work. No one
 * function does a thread's work, so each call that it makes outside of a tree begins one.
 */

#include <linux/mm_types.h>
#include <trace/events/sched.h>

#include "clock.h"
#include "guard.h"
#include "link.h"
#include "process.h"
#include "stack.h"
#include "taker.h"
#include "tree.h"
#include "waker.h"

/* Gives false unless somebody has woken @task from a sleep in a tree, at @since_ns or later. */
bool ks_waker_find(const struct ks_sink *sink, const struct task_struct *task, u64 since_ns,
		   struct ks_ticket *ticket)
{
	return ks_links_get(ks_links_of(sink), KS_LINK_WAKE, (unsigned long)task, ticket) &&
	       ticket->link.from_ns >= since_ns;
}

/* For a call with scope=root that is returning: adds who last woke it, if anybody did. */
void ks_waker_note(struct ks_stash *root)
{
	struct ks_ticket ticket;

	if (ks_waker_find(root->sink, current, root->entry_ns, &ticket) &&
	    ks_tree_find_room(root, sizeof(ticket.link)))
		ks_link_note(root, KS_NODE_LINK, &ticket);
}

/* Workers have their work items, and the threads that are bound to a CPU serve everybody. */
static bool may_be_followed(const struct ks_sink *sink, const struct task_struct *task)
{
	return (task->flags & (PF_KTHREAD | PF_WQ_WORKER | PF_NO_SETAFFINITY)) == PF_KTHREAD &&
	       READ_ONCE(sink->follows_threads);
}

/* In the middle of its work a thread waits for a lock or a device, and no signal ends that. */
static bool waits_for_work(unsigned int state)
{
	return state & (TASK_INTERRUPTIBLE | TASK_NOLOAD | TASK_PARKED);
}

/* Enters the guard, if the channel is running. */
static bool enter(const struct ks_sink *sink, unsigned long *flags)
{
	if (!ks_guard_enter(flags))
		return false;
	/* Pairs with ks_channel_run(). */
	if (smp_load_acquire(&sink->running))
		return true;
	ks_guard_exit(*flags);
	return false;
}

static void switch_out(const struct ks_sink *sink, struct task_struct *task, unsigned int state)
{
	struct ks_stash *call = ks_nesting_in_tree_of(task, sink);
	struct ks_links *links = ks_links_of(sink);
	const struct ks_tree *tree;
	struct ks_ticket mark;

	if (state == TASK_DEAD) {
		ks_links_remove(links, KS_LINK_THREAD, (unsigned long)task);
		ks_links_remove(links, KS_LINK_ASLEEP, (unsigned long)task);
		return;
	}
	if (!call)
		return;

	tree = call->branch.tree;
	if (!tree->link) {
		/* If this wake-up is missed, the last must not pass for it. */
		ks_links_remove(links, KS_LINK_WAKE, (unsigned long)task);
		ks_link_make_ticket(&mark, call->branch.tree, KS_LINK_ASLEEP, (unsigned long)task);
		ks_links_put(links, &mark);
	} else if (ks_link_kind(ks_tree_link(tree)) == KS_LINK_THREAD && waits_for_work(state)) {
		ks_taker_cut(call);
	}
}

/**
 * ks_waker_on_switch() - a probe of the tracepoint sched_switch
 * @sink: a struct ks_sink
 * @preempt: @prev did not ask to sleep
 * @prev: the current task
 * @next: the task that is about to run
 * @prev_state: TASK_RUNNING if @prev only yields
 *
 * Context: the scheduler, with the run queue locked and interrupts off.
 */
void ks_waker_on_switch(void *sink, bool preempt, struct task_struct *prev, struct task_struct *next,
			unsigned int prev_state)
{
	unsigned long flags;

	/* Fails to compile if the tracepoint's arguments change. */
	check_trace_callback_type_sched_switch(ks_waker_on_switch);

	if (!enter(sink, &flags))
		return;
	if (!preempt && prev_state != TASK_RUNNING)
		switch_out(sink, prev, prev_state);
	if (may_be_followed(sink, next) &&
	    ks_links_get(ks_links_of(sink), KS_LINK_THREAD, (unsigned long)next, NULL))
		__this_cpu_write(ks_woken_thread, next);
	ks_guard_exit(flags);
}

static noinline void leave_ticket(const struct ks_sink *sink, const struct task_struct *task,
				  unsigned long caller)
{
	struct ks_stash *call = ks_tree_innermost(sink, ks_current_context());
	struct ks_ticket ticket = {
		.link = { KS_LINK_WAKE, (unsigned long)task, .from_ns = ks_clock_ns() },
	};

	if (call) {
		ks_link_make_ticket(&ticket, call->branch.tree, KS_LINK_WAKE, (unsigned long)task);
		call->branch.tree->awaited = true;
	}
	ks_process_describe(&ticket.link.task, sink, ks_current_context());
	ticket.stack = ks_stack_save_here(sink, caller);
	ks_links_put(ks_links_of(sink), &ticket);
}

static void wake_thread(const struct ks_sink *sink, const struct task_struct *thread)
{
	struct ks_stash *call = ks_tree_innermost(sink, ks_current_context());
	bool is_idle = waits_for_work(READ_ONCE(thread->__state));

	/* A new thread sleeps as if at work, and so may a driver's. But an end of I/O is no new work. */
	if (call && (is_idle || (!call->branch.tree->link && !thread->in_iowait)))
		ks_link_give(call, KS_LINK_THREAD, (unsigned long)thread);
	else if (!call && is_idle)
		ks_links_remove(ks_links_of(sink), KS_LINK_THREAD, (unsigned long)thread);
}

/**
 * ks_waker_on_waking() - the probe of the tracepoint sched_waking
 * @sink: a struct ks_sink
 * @task: the one that is being woken, which still has the state that it sleeps in
 *
 * Context: the waker's, which can be an interrupt. Preemption is off.
 */
void ks_waker_on_waking(void *sink, struct task_struct *task)
{
	unsigned long flags;

	check_trace_callback_type_sched_waking(ks_waker_on_waking);

	if (!enter(sink, &flags))
		return;
	if (ks_links_remove(ks_links_of(sink), KS_LINK_ASLEEP, (unsigned long)task))
		leave_ticket(sink, task, _RET_IP_);
	else if (may_be_followed(sink, task))
		wake_thread(sink, task);
	ks_guard_exit(flags);
}
