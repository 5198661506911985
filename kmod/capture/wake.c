// SPDX-License-Identifier: GPL-2.0
/*
 * An irq_work runs on the CPU that queued it. If that CPU is on its way down it may never run,
 * and can then be neither queued again nor waited for. So a CPU that is coming or going records
 * its calls but queues nothing, and the readers are woken when it has arrived or is dead.
 */

#include <linux/cpuhotplug.h>
#include <linux/mutex.h>

#include "wake.h"

static DEFINE_PER_CPU(bool, runs_irq_work);
static enum cpuhp_state online_state, dead_state;

/* Hotplug callbacks cannot take ks_config_lock, under which arming waits for hotplug. */
static DEFINE_MUTEX(sinks_lock);
static LIST_HEAD(sinks);

/**
 * ks_wake_queue() - wake a reader that waits, now or as soon as that is safe
 * @sink: its channel's
 *
 * Context: any, with preemption off.
 */
void ks_wake_queue(struct ks_sink *sink)
{
	/* Suspend turns the interrupt controller off too. A reader looks again when it thaws. */
	if (!__this_cpu_read(runs_irq_work) || system_state == SYSTEM_SUSPEND)
		return;

	WRITE_ONCE(sink->reader_waits, false);
	irq_work_queue(&sink->wake);
}

static void wake_all_readers(void)
{
	struct ks_sink *sink;

	mutex_lock(&sinks_lock);
	list_for_each_entry(sink, &sinks, wake_node) {
		preempt_disable();
		ks_wake_reader(sink);
		preempt_enable();
	}
	mutex_unlock(&sinks_lock);
}

/* Also when the CPU has failed to go down. */
static int on_cpu_online(unsigned int cpu)
{
	per_cpu(runs_irq_work, cpu) = true;
	wake_all_readers();
	return 0;
}

/* This is before PREEMPT_RT parks the thread that runs the CPU's irq_work. */
static int on_cpu_going(unsigned int cpu)
{
	per_cpu(runs_irq_work, cpu) = false;
	return 0;
}

/* On another CPU. Also when this one has failed to come up. */
static int on_cpu_dead(unsigned int cpu)
{
	wake_all_readers();
	return 0;
}

/**
 * ks_wake_add() - set up the waking of a channel's reader
 * @sink: the channel's, which needs ks_wake_del() before it is freed
 * @wake: is called with @sink->wake, where it may wake a task
 *
 * Context: process context.
 */
void ks_wake_add(struct ks_sink *sink, void (*wake)(struct irq_work *work))
{
	init_irq_work(&sink->wake, wake);
	mutex_lock(&sinks_lock);
	list_add(&sink->wake_node, &sinks);
	mutex_unlock(&sinks_lock);
}

/**
 * ks_wake_del() - undo ks_wake_add(), and wait for a wake-up that is under way
 * @sink: one that no handler can reach any more
 *
 * Context: process context.
 */
void ks_wake_del(struct ks_sink *sink)
{
	mutex_lock(&sinks_lock);
	list_del(&sink->wake_node);
	mutex_unlock(&sinks_lock);
	irq_work_sync(&sink->wake);
}

/**
 * ks_wake_init() - follow the CPUs as they come and go
 *
 * Context: module init, before the first channel is made.
 * Return: 0 or a negative errno.
 */
int ks_wake_init(void)
{
	int ret = cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, KBUILD_MODNAME "/wake:dead", NULL,
					    on_cpu_dead);

	if (ret < 0)
		return ret;
	dead_state = ret;

	ret = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, KBUILD_MODNAME "/wake:online", on_cpu_online,
				on_cpu_going);
	if (ret < 0) {
		cpuhp_remove_state_nocalls(dead_state);
		return ret;
	}
	online_state = ret;
	return 0;
}

/**
 * ks_wake_exit() - undo ks_wake_init()
 *
 * Context: module exit, after the last channel is freed.
 */
void ks_wake_exit(void)
{
	cpuhp_remove_state_nocalls(online_state);
	cpuhp_remove_state_nocalls(dead_state);
}
