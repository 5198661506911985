// SPDX-License-Identifier: GPL-2.0

#include <linux/fs_context.h>
#include <linux/slab.h>

#include "capture/death.h"
#include "capture/message.h"
#include "capture/sleep.h"
#include "capture/waker.h"
#include "lib/tracepoint.h"
#include "listener.h"
#include "reaper.h"

/* logfc() sleeps only to allocate. */
#define LOGFC_INSTANCES	64

/* Each probe's data is the sink. A kernel that lacks a tracepoint lacks its events too. */
static const struct {
	const char *name;
	void *probe;
	bool timing;			/* only whole trees need it */
} events[] = {
	{ "console", ks_message_on_console },
	{ "netlink_extack", ks_message_on_extack },
	{ "sched_switch", ks_death_on_switch },
	{ "sched_switch", ks_waker_on_switch },
	{ "sched_waking", ks_waker_on_waking },
	{ "sched_switch", ks_sleep_on_switch, .timing = true },
};

struct ks_listener {
	struct ks_sink *sink;		/* NULL once it is retired */
	struct tracepoint *tracepoints[ARRAY_SIZE(events)];	/* those that are registered */
	struct kretprobe logfc;
	struct ks_retiree retiree;
};

/* Without a log the message goes to printk(). */
static int on_logfc_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct fc_log *log = (struct fc_log *)regs_get_kernel_argument(regs, 0);

	*(struct fc_log **)ri->data = log;
	return !log;
}

static int on_logfc_return(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct kretprobe *rp = get_kretprobe(ri);
	const struct ks_sink *sink;

	if (!rp)
		return 0;
	sink = READ_ONCE(container_of(rp, struct ks_listener, logfc)->sink);
	if (sink)
		ks_message_on_mount_log(sink, *(struct fc_log **)ri->data);
	return 0;
}

static int hook_logfc(struct ks_listener *listener)
{
	int ret;

	listener->logfc = (struct kretprobe){
		.kp.addr = (kprobe_opcode_t *)logfc,
		.entry_handler = on_logfc_entry,
		.handler = on_logfc_return,
		.data_size = sizeof(struct fc_log *),
		.maxactive = LOGFC_INSTANCES,
	};
	ret = register_kretprobe(&listener->logfc);
	if (!ret)
		listener->retiree.rp = &listener->logfc;
	return ret;
}

static int hook_tracepoints(struct ks_listener *listener, bool timing)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		struct tracepoint *found;
		int ret;

		found = events[i].timing == timing ? ks_tracepoint_find(events[i].name) : NULL;
		if (!found)
			continue;
		ret = tracepoint_probe_register(found, events[i].probe, listener->sink);
		if (ret)
			return ret;
		listener->tracepoints[i] = found;
	}
	return 0;
}

static void unhook_tracepoints(struct ks_listener *listener, bool timing)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		if (!listener->tracepoints[i] || events[i].timing != timing)
			continue;
		tracepoint_probe_unregister(listener->tracepoints[i], events[i].probe,
					    listener->sink);
		listener->tracepoints[i] = NULL;
	}
}

static void listener_detach(struct ks_retiree *retiree)
{
	tracepoint_synchronize_unregister();
}

static void listener_release(struct ks_retiree *retiree)
{
	kfree(container_of(retiree, struct ks_listener, retiree));
}

/**
 * ks_listener_create() - begin to put events into a channel's trees
 * @sink: the channel's; it has no other listener, and must outlast this one's removal
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: a listener for ks_listener_retire(), or an ERR_PTR().
 */
struct ks_listener *ks_listener_create(struct ks_sink *sink, struct ks_error *err)
{
	struct ks_listener *listener = kzalloc(sizeof(*listener), GFP_KERNEL);
	int ret;

	if (!listener)
		return ERR_PTR(ks_fail_nomem(err));

	listener->sink = sink;
	listener->retiree.detach = listener_detach;
	listener->retiree.release = listener_release;
	ret = hook_tracepoints(listener, false);
	if (!ret)
		ret = hook_logfc(listener);
	if (!ret)
		return listener;

	ks_listener_retire(listener);
	if (ret == -ENOMEM)
		return ERR_PTR(ks_fail_nomem(err));
	return ERR_PTR(ks_fail(err, ret, "the kernel's messages cannot be hooked: %pe",
			       ERR_PTR(ret)));
}

/**
 * ks_listener_hear_sleeps() - also note when tasks are off their CPUs, or stop that
 * @listener: one that does not do so yet, or that does
 * @hear: which
 *
 * Context: under ks_config_lock.
 * Return: 0 or -ENOMEM; stopping cannot fail.
 */
int ks_listener_hear_sleeps(struct ks_listener *listener, bool hear)
{
	if (hear)
		return hook_tracepoints(listener, true);
	unhook_tracepoints(listener, true);
	return 0;
}

/**
 * ks_listener_retire() - stop listening
 * @listener: goes to the reaper
 *
 * Context: under ks_config_lock.
 */
void ks_listener_retire(struct ks_listener *listener)
{
	/* At once, since the channel's next listener will register the same probes and data. */
	unhook_tracepoints(listener, false);
	unhook_tracepoints(listener, true);

	WRITE_ONCE(listener->sink, NULL);
	ks_reaper_add(&listener->retiree);
}
