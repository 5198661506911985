// SPDX-License-Identifier: GPL-2.0

#include <linux/workqueue.h>

#include "canary.h"
#include "decoy.h"
#include "feed.h"

#define INTERVAL_MS	20
/* A kprobe that is a breakpoint goes on when ftrace is switched off, so ftrace gets a canary of its own. */
#define NEEDS_TRACER	(!IS_ENABLED(CONFIG_KPROBES_ON_FTRACE))

/* Taken inside ks_config_lock, and by the reaper without it. */
static DEFINE_MUTEX(canary_lock);
static unsigned int users;
static bool armed;
static struct kprobe canary;
static atomic64_t silences;
static atomic_t traced_calls;
static bool disarming_has_failed;

static int on_call(struct kprobe *kp, struct pt_regs *regs)
{
	*(bool *)regs_get_kernel_argument(regs, 0) = true;
	return 0;
}

static void on_traced_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs)
{
	atomic_inc(&traced_calls);
}

static struct ftrace_ops tracer;

static void test(void)
{
	int before = atomic_read(&traced_calls);
	bool seen = false;

	ks_decoy_canary(&seen);
	if (!seen || (NEEDS_TRACER && atomic_read(&traced_calls) == before))
		atomic64_inc(&silences);
}

static void test_again(struct work_struct *work)
{
	test();
	queue_delayed_work(system_freezable_power_efficient_wq, to_delayed_work(work),
			   msecs_to_jiffies(INTERVAL_MS));
}

static DECLARE_DELAYED_WORK(heartbeat, test_again);

/* Arms any kprobe of ours, which has been registered disabled. */
int ks_canary_enable(struct kprobe *kp, const char *name, struct ks_error *err)
{
	int ret = enable_kprobe(kp);

	if (ret == -ENOMEM)
		return ks_fail_nomem(err);
	if (ret)
		return ks_fail(err, ret, "kprobes could not arm %s: %pe", name, ERR_PTR(ret));
	/* It would stay disabled even after they are switched on again. */
	if (kprobe_disabled(kp))
		return ks_fail(err, -ENODEV,
			       "kprobes are switched off: echo 1 > /sys/kernel/debug/kprobes/enabled");
	return 0;
}

/*
 * Makes any kprobe of ours ready to be unregistered. From the reaper.
 *
 * Disarming needs memory. If it fails, unregistering would leave the probe in the
 * kernel's table, so it must find nothing to disarm. A second try is no way out: some
 * kernels lower kprobes' count of ftrace users at each try, which silences other
 * tracers. The others keep that count, and so keep their ftrace_ops, which would hook
 * every function if its filter became empty. Leaving the canary in it prevents that
 * until this module is reloaded at the same address and probes the same functions again.
 */
void ks_canary_disable(struct kprobe *kp)
{
	if ((kp == &canary && disarming_has_failed) || disable_kprobe(kp)) {
		kp->flags |= KPROBE_FLAG_DISABLED;
		disarming_has_failed = true;
	}
}

static int start_tracer(struct ks_error *err)
{
	int ret;

	/* ftrace has shut itself down, and still holds it. */
	if (tracer.flags & FTRACE_OPS_FL_ENABLED)
		return ks_fail(err, -ENODEV, "ftrace has shut itself down: see the kernel log");

	/* ftrace_free_filter() has left a pointer to what it freed. */
	tracer = (struct ftrace_ops){ .func = on_traced_call };
	ret = ftrace_set_filter_ip(&tracer, ks_ftrace_site((unsigned long)ks_decoy_canary), 0, 1);
	if (!ret)
		ret = register_ftrace_function(&tracer);
	if (!ret)
		return 0;

	if (tracer.flags & FTRACE_OPS_FL_ENABLED)
		ks_feed_outlive_ftrace();
	else
		ftrace_free_filter(&tracer);
	if (ret == -ENOMEM)
		return ks_fail_nomem(err);
	return ks_fail(err, -ENODEV, "ftrace refuses to trace kretstack's own code: %pe", ERR_PTR(ret));
}

static void stop_tracer(void)
{
	if (unregister_ftrace_function(&tracer))
		ks_feed_outlive_ftrace();
	else
		ftrace_free_filter(&tracer);
}

static int start(struct ks_error *err)
{
	int ret;

	canary = (struct kprobe){
		.addr = (kprobe_opcode_t *)ks_decoy_canary,
		.pre_handler = on_call,
		.flags = KPROBE_FLAG_DISABLED,
	};
	ret = register_kprobe(&canary);
	if (ret == -ENOMEM)
		return ks_fail_nomem(err);
	if (ret)
		return ks_fail(err, -ENODEV, "kprobes refuses a probe on kretstack's own code: %pe",
			       ERR_PTR(ret));

	ret = ks_canary_enable(&canary, "a probe", err);
	if (!ret && NEEDS_TRACER)
		ret = start_tracer(err);
	if (ret) {
		unregister_kprobe(&canary);
		return ret;
	}

	armed = true;
	test_again(&heartbeat.work);
	return 0;
}

/* Keeps the canary alive until ks_canary_put(). */
int ks_canary_get(struct ks_error *err)
{
	int ret;

	mutex_lock(&canary_lock);
	ret = armed ? 0 : start(err);
	if (!ret)
		users++;
	mutex_unlock(&canary_lock);
	return ret;
}

void ks_canary_put(void)
{
	mutex_lock(&canary_lock);
	users--;
	mutex_unlock(&canary_lock);
}

void ks_canary_stop_if_unused(void)
{
	mutex_lock(&canary_lock);
	if (armed && !users) {
		cancel_delayed_work_sync(&heartbeat);
		if (NEEDS_TRACER)
			stop_tracer();
		ks_canary_disable(&canary);
		unregister_kprobe(&canary);
		armed = false;
	}
	mutex_unlock(&canary_lock);
}

/**
 * ks_canary_silences() - test the canary now, if any function is armed
 *
 * Context: under ks_config_lock.
 * Return: a count that has grown if probes were found switched off since the last call.
 */
u64 ks_canary_silences(void)
{
	mutex_lock(&canary_lock);
	if (armed)
		test();
	mutex_unlock(&canary_lock);
	return atomic64_read(&silences);
}
