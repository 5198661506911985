// SPDX-License-Identifier: GPL-2.0

#include <linux/timer.h>
#include <linux/workqueue.h>

#include "attach/spread.h"
#include "capture/meter.h"
#include "channel.h"
#include "function.h"
#include "upkeep.h"

#define INTERVAL	(HZ / 5)

static unsigned int users;

static void equip_busy_functions(struct ks_channel *channel)
{
	struct ks_function *function;
	struct ks_spec *spec;
	bool any = false;

	WRITE_ONCE(channel->sink.has_busy_function, false);
	list_for_each_entry(spec, &channel->specs, node) {
		list_for_each_entry(function, &spec->functions, node)
			any |= ks_function_equip(function);
		cond_resched();
	}
	if (!any)
		return;

	/* A handler that finds a function plain takes its counters for granted. */
	synchronize_rcu();
	list_for_each_entry(spec, &channel->specs, node) {
		list_for_each_entry(function, &spec->functions, node)
			ks_function_choose_way(function);
		cond_resched();
	}
}

static void tend(struct work_struct *work)
{
	struct ks_channel *channel;

	/* Arming a large module holds it for minutes, and a killable wait is not reported as hung. */
	if (mutex_lock_killable(&ks_config_lock))
		return;
	list_for_each_entry(channel, &ks_channels, node) {
		if (channel->sink.store)
			ks_store_grow(channel->sink.store);
		/* No list shows the new probes yet, so a stop would lose their misses. */
		if (channel->roster.arming)
			continue;
		ks_channel_heed_meter(channel);
		if (READ_ONCE(channel->sink.has_busy_function))
			equip_busy_functions(channel);
	}
	ks_spread_sweep();
	mutex_unlock(&ks_config_lock);
}

static DECLARE_WORK(tending, tend);

/* A timer still runs on a CPU that has no time left for workers. */
static void tick(struct timer_list *timer)
{
	ks_meter_ask_all();
	queue_work(system_power_efficient_wq, &tending);
	if (READ_ONCE(users))
		mod_timer(timer, jiffies + INTERVAL);
}

static DEFINE_TIMER(ticker, tick);

void ks_upkeep_get(void)
{
	WRITE_ONCE(users, users + 1);
	if (users == 1)
		mod_timer(&ticker, jiffies + INTERVAL);
}

void ks_upkeep_put(void)
{
	WRITE_ONCE(users, users - 1);
}

/**
 * ks_upkeep_exit() - wait for its last round
 *
 * Context: module exit, when it has no user. Without ks_config_lock.
 */
void ks_upkeep_exit(void)
{
	ks_compat_timer_delete_sync(&ticker);
	cancel_work_sync(&tending);
}
