/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of a stash's life that all calls have in common. Inside the guard. */
#ifndef _KS_STASH_H
#define _KS_STASH_H

#include "clock.h"
#include "nesting.h"

/* It begins as the CPU's number, so no two CPUs give the same. */
DECLARE_PER_CPU(u64, ks_last_call_id);

/*
 * A task that died inside a call has left the stash open. Closing it also tells a reader
 * of open calls, which may be copying it, to throw its copy away.
 */
static __always_inline void ks_stash_claim(struct ks_stash *stash, struct ks_function *function,
					   enum ks_context context)
{
	struct ks_sink *sink = function->sink;

	WRITE_ONCE(stash->id, 0);
	smp_wmb(); /* pairs with copy_open_call() */
	stash->sink = sink;
	stash->function = function;
	stash->epoch = sink->epoch;
	stash->who.context = context;
}

/* Saves the task, with the ids of the initial namespace. Gives the id for the call. */
static __always_inline u64 ks_stash_start_call(struct ks_stash *stash)
{
	const struct task_struct *task = current;
	pid_t pid = task->tgid, tid = task->pid;

	stash->task = task;
	stash->host_pid = pid;
	stash->who.pid = pid;
	barrier(); /* or the compiler takes three instructions to join the two stores */
	stash->who.tid = tid;
	stash->who.host_tid = tid;
	stash->who.cpu = smp_processor_id();
	memcpy(stash->who.comm, task->comm, KS_COMM_LEN);

	stash->interned = NULL;
	stash->args_size = 0;
	stash->counted_ns = 0;
	__this_cpu_add(ks_last_call_id, nr_cpu_ids);
	return __this_cpu_read(ks_last_call_id);
}

/* Last, so that the duration has little of the entry handler in it. */
static __always_inline void ks_stash_open(struct ks_stash *stash, u64 id)
{
	stash->entry_ns = ks_clock_ns();
	smp_store_release(&stash->id, id); /* pairs with copy_open_call() */
}

static __always_inline u64 ks_stash_return_time(const struct ks_stash *stash)
{
	return max(ks_clock_ns(), stash->entry_ns);
}

/* The instance stays on the task's list for a moment, where it must not pass for a parent. */
static __always_inline void ks_stash_close(struct ks_stash *stash)
{
	WRITE_ONCE(stash->id, 0);
	stash->branch.tree = NULL;
}

/* Closes a call that is not a callee in a tree, whose counted time is not its caller's own. */
static __always_inline void ks_stash_finish(struct ks_stash *stash)
{
	if (!ks_compat_is_outermost(ks_stash_instance(stash)) && stash->counted_ns)
		ks_nesting_charge_caller(stash);
	ks_stash_close(stash);
}

#endif /* _KS_STASH_H */
