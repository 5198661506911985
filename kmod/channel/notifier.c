// SPDX-License-Identifier: GPL-2.0

#include <linux/notifier.h>

#include "notifier.h"
#include "symbols/history.h"
#include "unwind/rules.h"

/* How many times hold_ms a load waits at most, while branches are being added. */
#define MAX_HOLDS	30

/* One load at a time is held. Taken before ks_config_lock. */
static DEFINE_MUTEX(hold_lock);
static DECLARE_WAIT_QUEUE_HEAD(resumed);
static unsigned int nr_holding;		/* channels; changed under ks_config_lock */
/* Under ks_config_lock. */
static const struct module *held;
static bool prolonged;

/* Gives the longest that one of them may hold it for, in ms. */
static unsigned int tell_readers(const struct module *mod)
{
	struct ks_channel *channel;
	unsigned int ms = 0;

	list_for_each_entry(channel, &ks_channels, node) {
		if (!channel->defaults.hold_ms || !channel->nr_specs)
			continue;

		mutex_lock(&channel->read_lock);
		strscpy(channel->coming, mod->name, sizeof(channel->coming));
		channel->coming_core = ks_compat_module_text(mod, false);
		channel->coming_init = ks_compat_module_text(mod, true);
		channel->coming_is_news = true;
		WRITE_ONCE(channel->sink.reader_waits, false);
		mutex_unlock(&channel->read_lock);
		wake_up_interruptible(&channel->wait);

		if (!channel->resumes_late) {
			channel->holds = true;
			WRITE_ONCE(nr_holding, nr_holding + 1);
			ms = max(ms, channel->defaults.hold_ms);
		}
	}
	return ms;
}

/**
 * ks_notifier_resume() - let a module's load go on, as far as one channel is concerned
 * @channel: it may hold none
 * @module: the name that it was told, or NULL for any
 *
 * Context: under ks_config_lock.
 */
void ks_notifier_resume(struct ks_channel *channel, const char *module)
{
	if (module && strcmp(module, channel->coming))
		return;

	channel->resumes_late = false;
	if (channel->holds) {
		channel->holds = false;
		WRITE_ONCE(nr_holding, nr_holding - 1);
		wake_up(&resumed);
	}
}

/**
 * ks_notifier_held() - give the module whose load is waiting for readers
 *
 * Context: under ks_config_lock, which keeps the result alive.
 * Return: the module, which the history does not have yet; or NULL.
 */
const struct module *ks_notifier_held(void)
{
	return held;
}

/**
 * ks_notifier_prolong() - have the held module wait another hold_ms, when its time is up
 *
 * That is for the time that the module's own work takes, which a reader cannot shorten.
 *
 * Context: under ks_config_lock.
 */
void ks_notifier_prolong(void)
{
	prolonged = true;
}

/* Gives readers time to tell the types of the module's functions, and its branches. */
static void hold(const struct module *mod)
{
	struct ks_channel *channel;
	unsigned int ms, holds = 0;

	if (mutex_lock_killable(&hold_lock))
		return;

	mutex_lock(&ks_config_lock);
	held = mod;
	ms = tell_readers(mod);
	do {
		prolonged = false;
		mutex_unlock(&ks_config_lock);
		wait_event_killable_timeout(resumed, !READ_ONCE(nr_holding), msecs_to_jiffies(ms));
		mutex_lock(&ks_config_lock);
	} while (prolonged && ++holds < MAX_HOLDS);

	held = NULL;
	list_for_each_entry(channel, &ks_channels, node) {
		channel->resumes_late |= channel->holds;
		channel->holds = false;
	}
	WRITE_ONCE(nr_holding, 0);
	mutex_unlock(&ks_config_lock);
	mutex_unlock(&hold_lock);
}

static void module_coming(struct module *mod)
{
	const struct ks_module *module = ks_history_add(mod);
	struct ks_channel *channel;
	struct ks_spec *spec;

	list_for_each_entry(channel, &ks_channels, node)
		list_for_each_entry(spec, &channel->specs, node)
			if (mod != THIS_MODULE)
				ks_spec_module_coming(spec, mod->name, module);
}

static bool text_going(const struct ks_range *text)
{
	bool had_kprobes = false;
	struct ks_channel *channel;
	struct ks_spec *spec;

	list_for_each_entry(channel, &ks_channels, node)
		list_for_each_entry(spec, &channel->specs, node)
			had_kprobes |= ks_spec_text_going(spec, text);
	return had_kprobes;
}

/* Branches can be in a module that the history lacks, so this goes by the module itself. */
static bool drop_branches(const struct module *mod, unsigned long state)
{
	struct ks_range init = ks_compat_module_text(mod, true);
	struct ks_range core = ks_compat_module_text(mod, false);
	bool any = false;

	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING)
		any |= ks_breakpoints_drop_text(&init);
	if (state == MODULE_STATE_GOING)
		any |= ks_breakpoints_drop_text(&core);
	return any;
}

/*
 * COMING is before a module's init runs, LIVE before its init text is freed, and
 * GOING after its exit has run. A module whose init fails is never LIVE.
 */
static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = data;
	struct ks_module *module;
	bool had_kprobes = false, must_wait;
	u64 ticket;

	if (state == MODULE_STATE_COMING)
		hold(mod);

	mutex_lock(&ks_config_lock);
	module = ks_history_find_module(mod->name);

	/* One that was loading alongside this module is first seen when it is live. */
	if (state == MODULE_STATE_COMING || (!module && state == MODULE_STATE_LIVE)) {
		module_coming(mod);
	} else if (state == MODULE_STATE_LIVE) {
		had_kprobes = text_going(&module->init);
		ks_history_init_text_freed(module);
	} else if (module) {
		had_kprobes = text_going(&module->init);
		had_kprobes |= text_going(&module->core);
		ks_history_remove(module);
	}
	must_wait = drop_branches(mod, state) || (ks_shared_nr_failing && state != MODULE_STATE_COMING);
	ticket = ks_reaper_ticket();
	mutex_unlock(&ks_config_lock);

	/* A branch that was added after kprobes' own notifier ran is not dead, and will write to the text. */
	if (must_wait)
		ks_reaper_wait_even_if_killed(ticket);
	/* So that no dead kprobe is at these addresses when the next module gets them. */
	if (had_kprobes)
		ks_reaper_wait(ticket);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = {
	.notifier_call = on_module,
	/* After kprobes, which must know a module's blacklist before we probe it. */
	.priority = -1,
};

/**
 * ks_notifier_init() - list the loaded modules, and follow them from now on
 *
 * Context: module init.
 * Return: 0 or a negative errno.
 */
int ks_notifier_init(void)
{
	int ret = register_module_notifier(&notifier);

	if (ret)
		return ret;

	mutex_lock(&ks_config_lock);
	ret = ks_history_init(ks_rules_forget);
	mutex_unlock(&ks_config_lock);
	if (ret)
		ks_notifier_exit();
	return ret;
}

/**
 * ks_notifier_exit() - undo ks_notifier_init()
 *
 * Context: module exit, when no probe is left.
 */
void ks_notifier_exit(void)
{
	unregister_module_notifier(&notifier);
	ks_history_exit();
}
