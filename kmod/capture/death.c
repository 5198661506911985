// SPDX-License-Identifier: GPL-2.0
/*
 * kprobes takes back a dead task's instances without telling their owner. Of the tracepoints,
 * sched_process_exit comes while the task still makes calls, and sched_process_free when its
 * instances have gone. So it is the task's last switch that is watched.
 */

#include <linux/mm_types.h>
#include <trace/events/sched.h>

#include "death.h"
#include "guard.h"
#include "link.h"
#include "stash.h"
#include "taker.h"
#include "tree.h"

/* The calls stay counted as unreturned. Once they are closed, no later one joins their tree. */
static noinline void close_trees(const struct ks_sink *sink)
{
	struct kretprobe_instance *ri;
	unsigned long flags;

	if (!ks_guard_enter(&flags))
		return;

	ks_taker_cut(ks_tree_innermost(sink, KS_CONTEXT_TASK));
	ks_compat_for_each_instance(ri) {
		struct ks_stash *stash = ks_own_stash(ri);

		if (stash && stash->sink == sink && stash->branch.tree) {
			if (!stash->branch.parent && ks_stash_is_current(stash))
				ks_link_end_call(stash);
			ks_tree_discard(stash);
			ks_stash_close(stash);
		}
	}
	ks_guard_exit(flags);
}

/**
 * ks_death_on_switch() - a probe of the tracepoint sched_switch
 * @sink: a struct ks_sink, which need not be running
 * @preempt: unused
 * @prev: the current task
 * @next: unused
 * @prev_state: TASK_DEAD if @prev will never run again
 *
 * Context: the scheduler, with the run queue locked and interrupts off.
 */
void ks_death_on_switch(void *sink, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state)
{
	/* Fails to compile if the tracepoint's arguments change. */
	check_trace_callback_type_sched_switch(ks_death_on_switch);

	if (unlikely(prev_state == TASK_DEAD))
		close_trees(sink);
}
