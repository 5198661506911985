// SPDX-License-Identifier: GPL-2.0

#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "attach/pool.h"
#include "inflight.h"
#include "lib/memory.h"

/* Handlers go on using @stash. Gives false unless @copy is one whole open call. */
static bool copy_open_call(struct ks_stash *copy, const struct ks_stash *stash, size_t size)
{
	/* Both pair with ks_stash_claim() and ks_stash_open(). */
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

static bool is_open(const struct ks_stash *copy, const struct ks_channel *channel)
{
	return copy->epoch == channel->sink.epoch && caller_lives(copy);
}

static void snapshot_pool(struct ks_channel *channel, struct ks_pool *pool, struct ks_buf *calls)
{
	int nr = atomic_read(&pool->nr_stashes);
	struct ks_stash *copy = NULL;

	for (int i = 0; i < nr && !calls->failed; i++) {
		/* Pairs with ks_pool_stash(). */
		const struct ks_stash *stash = smp_load_acquire(&pool->stashes[i]);

		if (!copy)
			copy = kmalloc(pool->rp.data_size, KS_GFP);
		if (!copy) {
			calls->failed = true;
		} else if (stash && copy_open_call(copy, stash, pool->rp.data_size) &&
			   is_open(copy, channel)) {
			ks_buf_append(calls, &copy, sizeof(copy));
			if (!calls->failed)
				copy = NULL;
		}
		cond_resched();
	}
	kfree(copy);
}

static int oldest_first(const void *left, const void *right)
{
	const struct ks_stash *a = *(const struct ks_stash **)left;
	const struct ks_stash *b = *(const struct ks_stash **)right;

	if (a->entry_ns != b->entry_ns)
		return a->entry_ns < b->entry_ns ? -1 : 1;
	return a->id < b->id ? -1 : 1;
}

/**
 * ks_inflight_snapshot() - copy a channel's open calls
 * @channel: any
 * @calls: empty; gets pointers to the copies of their stashes, oldest first. It needs
 *	ks_inflight_free() even on failure.
 *
 * Context: under ks_config_lock, which keeps the functions of the copies alive.
 * Return: 0 or -ENOMEM.
 */
int ks_inflight_snapshot(struct ks_channel *channel, struct ks_buf *calls)
{
	struct ks_pool *pool;
	struct ks_spec *spec;

	lockdep_assert_held(&ks_config_lock);

	list_for_each_entry(spec, &channel->specs, node)
		list_for_each_entry(pool, &spec->attachment.pools, node)
			snapshot_pool(channel, pool, calls);

	sort(calls->data, calls->len / sizeof(void *), sizeof(void *), oldest_first, NULL);
	return calls->failed ? -ENOMEM : 0;
}

/**
 * ks_inflight_free() - free a snapshot
 * @calls: from ks_inflight_snapshot()
 *
 * Context: process context.
 */
void ks_inflight_free(struct ks_buf *calls)
{
	struct ks_stash **copy;

	ks_buf_for_each(copy, calls)
		kfree(*copy);
	ks_buf_free(calls);
}
