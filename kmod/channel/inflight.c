// SPDX-License-Identifier: GPL-2.0

#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "channel.h"
#include "inflight.h"
#include "spec.h"

/* Handlers go on using @stash. Gives false unless @copy is one whole open call. */
static bool copy_open_call(struct ks_stash *copy, const struct ks_stash *stash, size_t size)
{
	/* Both pair with ks_capture_entry(). */
	u64 id = smp_load_acquire(&stash->id);

	if (!id)
		return false;
	/* A torn copy is thrown away below. */
	data_race(memcpy(copy, stash, size));
	smp_rmb(); /* see above */
	return READ_ONCE(stash->id) == id;
}

static bool is_caller(const struct task_struct *task, const struct ks_stash *stash)
{
	/* One that was born after the call has only taken over the number and the memory. */
	return task == stash->task && !READ_ONCE(task->exit_state) &&
	       task->start_time <= stash->entry_ns;
}

/* kprobes takes back a dead task's instances without telling their owner. */
static bool caller_lives(const struct ks_stash *stash)
{
	bool lives;

	/* An idle task has no number to find it by. */
	if (!stash->who.host_tid)
		return true;

	/* A thread that calls exec takes the number of its process. */
	rcu_read_lock();
	lives = is_caller(pid_task(find_pid_ns(stash->who.host_tid, &init_pid_ns), PIDTYPE_PID),
			  stash) ||
		is_caller(pid_task(find_pid_ns(stash->host_pid, &init_pid_ns), PIDTYPE_PID), stash);
	rcu_read_unlock();
	return lives;
}

static void snapshot_probe(struct ks_probe *probe, struct ks_buf *calls)
{
	struct ks_open_call call = { probe };
	int nr = atomic_read(&probe->nr_stashes);

	for (int i = 0; i < nr && !calls->failed; i++) {
		/* Pairs with list_stash(). */
		const struct ks_stash *stash = smp_load_acquire(&probe->stashes[i]);

		call.stash = call.stash ?: kmalloc(probe->rp.data_size, GFP_KERNEL);
		if (!call.stash) {
			calls->failed = true;
		} else if (stash && copy_open_call(call.stash, stash, probe->rp.data_size) &&
			   call.stash->epoch == probe->channel->epoch && caller_lives(call.stash)) {
			ks_buf_append(calls, &call, sizeof(call));
			if (!calls->failed)
				call.stash = NULL;
		}
		cond_resched();
	}
	kfree(call.stash);
}

static int oldest_first(const void *left, const void *right)
{
	const struct ks_stash *a = ((const struct ks_open_call *)left)->stash;
	const struct ks_stash *b = ((const struct ks_open_call *)right)->stash;

	if (a->entry_ns != b->entry_ns)
		return a->entry_ns < b->entry_ns ? -1 : 1;
	return a->id < b->id ? -1 : 1;
}

/* Fills the empty @calls with struct ks_open_call, oldest first. Free it even on failure. */
int ks_inflight_snapshot(struct ks_channel *channel, struct ks_buf *calls)
{
	struct ks_probe *probe;
	struct ks_spec *spec;

	lockdep_assert_held(&ks_config_lock);

	list_for_each_entry(spec, &channel->specs, node)
		list_for_each_entry(probe, &spec->probes, node)
			snapshot_probe(probe, calls);

	sort(calls->data, calls->len / sizeof(struct ks_open_call), sizeof(struct ks_open_call),
	     oldest_first, NULL);
	return calls->failed ? -ENOMEM : 0;
}

void ks_inflight_free(struct ks_buf *calls)
{
	struct ks_open_call *call;

	ks_buf_for_each(call, calls)
		kfree(call->stash);
	ks_buf_free(calls);
}
