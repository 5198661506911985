// SPDX-License-Identifier: GPL-2.0
/* kretstack: each return value of a kernel function, with the stack that called it. */

#include <linux/module.h>
#include <uapi/kretstack_version.h>

#include "attach/reaper.h"
#include "capture/capture.h"
#include "capture/clock.h"
#include "capture/events.h"
#include "capture/wake.h"
#include "capture/where.h"
#include "channel/channel.h"
#include "channel/notifier.h"
#include "channel/upkeep.h"
#include "fs/debugfs.h"
#include "fs/device.h"
#include "fs/params.h"
#include "symbols/vmlinux.h"
#include "unwind/unwind.h"

static struct ks_channel *default_channel;

static int default_channel_init(void)
{
	int ret;

	mutex_lock(&ks_config_lock);
	default_channel = ks_channel_create(true);
	ret = PTR_ERR_OR_ZERO(default_channel);
	if (!ret) {
		ret = ks_params_apply(default_channel);
		if (ret)
			ks_channel_destroy(default_channel);
	}
	mutex_unlock(&ks_config_lock);
	return ret;
}

static void default_channel_exit(void)
{
	mutex_lock(&ks_config_lock);
	ks_channel_destroy(default_channel);
	mutex_unlock(&ks_config_lock);
}

static int __init ks_init(void)
{
	int ret = ks_vmlinux_init();

	if (ret)
		return ret;
	ks_capture_init();
	ks_clock_init();
	ret = ks_unwind_init();
	if (ret)
		goto err_unwind;
	ret = ks_events_init();
	if (ret)
		goto err_events;
	ret = ks_where_init();
	if (ret)
		goto err_where;
	ret = ks_notifier_init();
	if (ret)
		goto err_notifier;
	ret = ks_ring_hotplug_init();
	if (ret)
		goto err_hotplug;
	ret = ks_wake_init();
	if (ret)
		goto err_wake;
	ret = ks_reaper_init();
	if (ret)
		goto err_reaper;
	ret = default_channel_init();
	if (ret)
		goto err_channel;

	/* Users come last: nothing may fail once a file can be open. */
	ret = ks_device_init();
	if (ret)
		goto err_device;
	ks_debugfs_init(default_channel);
	return 0;

err_device:
	default_channel_exit();
err_channel:
	ks_upkeep_exit();
	ks_reaper_exit();
err_reaper:
	ks_wake_exit();
err_wake:
	ks_ring_hotplug_exit();
err_hotplug:
	ks_notifier_exit();
err_notifier:
	ks_where_exit();
err_where:
	ks_events_exit();
err_events:
	ks_unwind_exit();
err_unwind:
	ks_vmlinux_exit();
	return ret;
}

static void __exit ks_exit(void)
{
	ks_debugfs_exit();
	ks_device_exit();
	default_channel_exit();
	ks_upkeep_exit();
	ks_reaper_exit();
	ks_wake_exit();
	ks_ring_hotplug_exit();
	ks_notifier_exit();
	ks_where_exit();
	ks_events_exit();
	ks_unwind_exit();
	ks_vmlinux_exit();
}

module_init(ks_init);
module_exit(ks_exit);

MODULE_DESCRIPTION("Return values of kernel functions, with their entry stacks");
MODULE_LICENSE("GPL");
MODULE_VERSION(KS_VERSION);
