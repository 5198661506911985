// SPDX-License-Identifier: GPL-2.0
/*
 * A sleep becomes a node only when it ends. Until the switch is done the task goes on
 * calling functions, and their nodes belong before it.
 */

#include <linux/mm_types.h>
#include <trace/events/sched.h>

#include "clock.h"
#include "guard.h"
#include "link.h"
#include "nesting.h"
#include "sleep.h"
#include "tree.h"
#include "waker.h"

static void switch_out(const struct ks_sink *sink, struct task_struct *task, bool preempted)
{
	struct ks_stash *call = ks_nesting_in_tree_of(task, sink);

	if (call && !call->branch.tree->failures_only) {
		call->branch.tree->off_cpu_ns = ks_clock_ns();
		call->branch.tree->preempted = preempted;
	}
}

/* @task is not running yet, and the run queue's lock keeps it so: its tree is ours. */
static void switch_in(const struct ks_sink *sink, struct task_struct *task)
{
	struct ks_stash *call = ks_nesting_in_tree_of(task, sink);
	struct ks_rec_node *node;
	struct ks_ticket waker;
	struct ks_tree *tree;

	if (!call || !call->branch.tree->off_cpu_ns)
		return;

	tree = call->branch.tree;
	if (!tree->preempted && ks_waker_find(sink, task, tree->off_cpu_ns, &waker))
		node = ks_link_note(call, KS_NODE_SLEEP, &waker);
	else
		node = ks_tree_note(call, KS_NODE_SLEEP, 0);
	if (node) {
		node->entry_ns = min(tree->off_cpu_ns, node->return_ns);
		node->value = tree->preempted;
	}
	tree->off_cpu_ns = 0;
}

/**
 * ks_sleep_on_switch() - the probe of the tracepoint sched_switch
 * @sink: a struct ks_sink
 * @preempt: @prev did not ask to sleep
 * @prev: the current task
 * @next: the task that is about to run
 * @prev_state: TASK_RUNNING if @prev only yields
 *
 * Context: the scheduler, with the run queue locked and interrupts off.
 */
void ks_sleep_on_switch(void *sink, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state)
{
	unsigned long flags;

	/* Fails to compile if the tracepoint's arguments change. */
	check_trace_callback_type_sched_switch(ks_sleep_on_switch);

	if (!ks_guard_enter(&flags))
		return;
	/* Pairs with ks_channel_run(). */
	if (smp_load_acquire(&((struct ks_sink *)sink)->running)) {
		switch_out(sink, prev, preempt || prev_state == TASK_RUNNING);
		switch_in(sink, next);
	}
	ks_guard_exit(flags);
}
