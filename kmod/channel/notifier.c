// SPDX-License-Identifier: GPL-2.0

#include <linux/notifier.h>

#include "channel.h"
#include "notifier.h"
#include "symbols/history.h"
#include "unwind/rules.h"

/*
 * COMING is before a module's init runs, LIVE before its init text is freed, and
 * GOING after its exit has run. A module whose init fails is never LIVE.
 */
static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = data;
	struct ks_module *module;

	mutex_lock(&ks_config_lock);
	module = ks_history_find_module(mod->name);

	/* One that was loading alongside this module is first seen when it is live. */
	if (state == MODULE_STATE_COMING || (!module && state == MODULE_STATE_LIVE)) {
		ks_channels_module_coming(mod->name, ks_history_add(mod));
	} else if (state == MODULE_STATE_LIVE) {
		ks_channels_text_going(module, true);
		ks_history_init_text_freed(module);
	} else if (module) {
		ks_channels_text_going(module, false);
		ks_history_remove(module);
	}

	mutex_unlock(&ks_config_lock);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = {
	.notifier_call = on_module,
	/* After kprobes, which must know a module's blacklist before we probe it. */
	.priority = -1,
};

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

/* No probe may be left. */
void ks_notifier_exit(void)
{
	unregister_module_notifier(&notifier);
	ks_history_exit();
}
