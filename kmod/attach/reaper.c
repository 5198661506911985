// SPDX-License-Identifier: GPL-2.0

#include <linux/wait.h>
#include <linux/workqueue.h>

#include "canary.h"
#include "lib/lock.h"
#include "reaper.h"

/* A group shares one grace period. It is static, so that removal needs no memory. */
#define GROUP_SIZE	4096

DEFINE_MUTEX(ks_config_lock);

static struct workqueue_struct *queue;
static DECLARE_WAIT_QUEUE_HEAD(waiters);

/* Under ks_config_lock. */
static LIST_HEAD(retirees);
static u64 nr_added;
static u64 nr_reaped;

static void unregister_breakpoints(struct list_head *batch)
{
	static struct kprobe *group[GROUP_SIZE];
	struct ks_retiree *retiree;
	int nr = 0;

	list_for_each_entry(retiree, batch, node) {
		if (retiree->kp)
			group[nr++] = retiree->kp;
		if (nr == ARRAY_SIZE(group)) {
			unregister_kprobes(group, nr);
			nr = 0;
		}
	}
	unregister_kprobes(group, nr);
}

static void unregister_functions(struct list_head *batch)
{
	static struct kretprobe *group[GROUP_SIZE];
	struct ks_retiree *retiree;
	int nr = 0;

	list_for_each_entry(retiree, batch, node) {
		if (!retiree->rp)
			continue;
		ks_canary_disable(&retiree->rp->kp);
		group[nr++] = retiree->rp;
		if (nr == ARRAY_SIZE(group)) {
			unregister_kretprobes(group, nr);
			nr = 0;
		}
	}
	unregister_kretprobes(group, nr);
}

static void reap(struct work_struct *work)
{
	struct ks_retiree *retiree, *next;
	LIST_HEAD(batch);
	u64 last;

	mutex_lock(&ks_config_lock);
	list_splice_init(&retirees, &batch);
	last = nr_added;
	mutex_unlock(&ks_config_lock);

	list_for_each_entry(retiree, &batch, node)
		if (retiree->detach)
			retiree->detach(retiree);
	unregister_breakpoints(&batch);
	unregister_functions(&batch);

	mutex_lock(&ks_config_lock);
	list_for_each_entry_safe(retiree, next, &batch, node) {
		if (retiree->release)
			retiree->release(retiree);
		cond_resched();
	}
	mutex_unlock(&ks_config_lock);

	ks_canary_stop_if_unused();
	WRITE_ONCE(nr_reaped, last);
	wake_up_all(&waiters);
}

static DECLARE_WORK(reaping, reap);

/**
 * ks_reaper_add() - hand something over for removal
 * @retiree: is released after all that was added before it is out of the kernel
 *
 * Context: under ks_config_lock.
 */
void ks_reaper_add(struct ks_retiree *retiree)
{
	lockdep_assert_held(&ks_config_lock);
	list_add_tail(&retiree->node, &retirees);
	nr_added++;
	queue_work(queue, &reaping);
}

/**
 * ks_reaper_ticket() - note what has been added so far
 *
 * Context: under ks_config_lock.
 * Return: a count of it, for ks_reaper_wait().
 */
u64 ks_reaper_ticket(void)
{
	return nr_added;
}

/**
 * ks_reaper_is_idle() - is all that was added out of the kernel?
 *
 * Context: under ks_config_lock.
 * Return: true if so.
 */
bool ks_reaper_is_idle(void)
{
	return READ_ONCE(nr_reaped) == nr_added;
}

/**
 * ks_reaper_wait() - wait until all that had been added is gone
 * @ticket: from ks_reaper_ticket()
 *
 * Context: process context, without ks_config_lock.
 * Return: 0, or -EINTR if the task was killed. The reaper goes on.
 */
int ks_reaper_wait(u64 ticket)
{
	return wait_event_killable(waiters, READ_ONCE(nr_reaped) >= ticket) ? -EINTR : 0;
}

/**
 * ks_reaper_wait_even_if_killed() - ks_reaper_wait() for one who is about to free probed text
 * @ticket: from ks_reaper_ticket()
 *
 * Context: process context, without ks_config_lock.
 */
void ks_reaper_wait_even_if_killed(u64 ticket)
{
	wait_event_idle(waiters, READ_ONCE(nr_reaped) >= ticket);
}

/**
 * ks_reaper_init() - start the reaper
 *
 * Context: module init.
 * Return: 0 or -ENOMEM.
 */
int ks_reaper_init(void)
{
	queue = alloc_ordered_workqueue(KBUILD_MODNAME, 0);
	return queue ? 0 : -ENOMEM;
}

/**
 * ks_reaper_exit() - wait until the reaper has finished, and stop it
 *
 * Context: module exit, without ks_config_lock.
 */
void ks_reaper_exit(void)
{
	destroy_workqueue(queue);
}
