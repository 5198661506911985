// SPDX-License-Identifier: GPL-2.0

#include <linux/delay.h>
#include <linux/slab.h>

#include "capture/capture.h"
#include "capture/nesting.h"
#include "channel/channel.h"
#include "channel/spec.h"
#include "channel/target.h"
#include "lib/memory.h"
#include "probe.h"
#include "symbols/names.h"

static void probe_free(struct ks_probe *probe)
{
	if (probe->site)
		ks_site_put(probe->site);
	ks_memory_refund(probe->bytes);
	kvfree(probe->stashes);
	kfree(probe);
}

static struct ks_probe *probe_alloc(struct ks_spec *spec, struct ks_error *err)
{
	const struct ks_settings *settings = &spec->settings;
	struct ks_probe *probe = kzalloc(sizeof(*probe), GFP_KERNEL);
	u64 bytes;
	int ret;

	if (!probe)
		return ERR_PTR(ks_fail_nomem(err));

	probe->channel = spec->channel;
	probe->spec = spec;
	probe->max_frames = min_t(u32, settings->depth, KS_MAX_FRAMES);
	probe->args_offset = offsetof(struct ks_stash, stack) + ks_stack_size(probe->max_frames);
	probe->rp.entry_handler = ks_capture_entry;
	probe->rp.handler = ks_capture_return;
	probe->rp.maxactive = settings->maxactive;
	probe->rp.data_size = probe->args_offset + ks_args_room(&settings->args);
	/* Nothing fires until every function of the spec is known to be fit. */
	probe->rp.kp.flags = KPROBE_FLAG_DISABLED;

	bytes = ks_compat_pool_bytes(probe->rp.data_size, settings->maxactive) +
		settings->maxactive * sizeof(*probe->stashes);
	ret = ks_memory_charge(bytes, "lower maxactive or depth", err);
	if (!ret) {
		probe->bytes = bytes;
		probe->stashes = kvcalloc(settings->maxactive, sizeof(*probe->stashes), GFP_KERNEL);
		if (probe->stashes)
			return probe;
		ret = ks_fail_nomem(err);
	}

	probe_free(probe);
	return ERR_PTR(ret);
}

static int refuse_unknown(const struct ks_spec *spec, struct ks_error *err)
{
	if (spec->name.address)
		return ks_fail(err, -ENOENT, "there is no function %s at %#llx",
			       spec->name.function, spec->name.address);
	return ks_fail(err, -ENOENT,
		       "there is no function %s; it may be inlined, or need a MODULE: to wait for",
		       spec->name.function);
}

static int probe_register(struct ks_probe *probe, const struct ks_target *target,
			  struct ks_error *err)
{
	int ret;

	if (target->addr)
		probe->rp.kp.addr = (kprobe_opcode_t *)target->addr;
	else
		probe->rp.kp.symbol_name = probe->spec->name.function;

	ret = register_kretprobe(&probe->rp);
	if (ret == -ENOENT && !target->addr)
		return refuse_unknown(probe->spec, err);
	if (ret == -ENOMEM)
		return ks_fail_nomem(err);
	if (ret == -EINVAL && target->addr)
		return ks_fail(err, -EPERM, "%s is unsafe to probe: it is on the kprobes blacklist",
			       target->function);
	if (ret)
		return ks_fail(err, -EOPNOTSUPP, "%s is not a function that kprobes accepts: %pe",
			       target->function, ERR_PTR(ret));

	ks_hooks_learn(&probe->rp);
	return 0;
}

/* For a second name: kprobes has found its address, so check the first name too. */
static int check_alias(struct ks_probe *probe, struct ks_target *target, struct ks_error *err)
{
	unsigned long addr = (unsigned long)probe->rp.kp.addr;
	u64 wanted = probe->spec->name.address;
	struct ks_name name;

	if (!ks_name_now(&name, addr) || name.module || (wanted && wanted != addr - name.offset))
		return refuse_unknown(probe->spec, err);

	target->addr = addr - name.offset;
	return ks_target_check(&(struct ks_target){ name.function, "", target->addr }, err);
}

static int probe_describe(struct ks_probe *probe, struct ks_target *target, struct ks_error *err)
{
	const struct ks_spec *spec = probe->spec;
	bool syscall = ks_args_is_syscall(target->function);
	struct ks_site *site;
	int ret;

	ret = target->addr ? 0 : check_alias(probe, target, err);
	if (ret)
		return ret;
	if (IS_ENABLED(CONFIG_KPROBES_ON_FTRACE) && !kprobe_ftrace(&probe->rp.kp))
		return ks_fail(err, -EOPNOTSUPP, "%s has no ftrace site at its entry",
			       target->function);

	site = ks_sites_get(&probe->channel->sites, &(struct ks_site){
		.flags = target->flags | (syscall ? KS_PROBE_SYSCALL : 0),
		.addr = target->addr,
		.ret = spec->settings.ret,
		.args = spec->settings.args,
		.function = target->function,
		.module = target->module,
		.spec = spec->name.text,
	}, err);
	if (IS_ERR(site))
		return PTR_ERR(site);

	probe->site = site;
	probe->addr = target->addr;
	ks_args_plan(&probe->plan, &spec->settings.args, syscall);
	return 0;
}

/**
 * ks_probe_create() - add a registered, disabled probe to a spec
 * @spec: the spec
 * @target: one of its functions
 * @batch: takes a probe that proves unfit after it was registered
 * @err: why it failed
 *
 * Return: 0; -EPERM or -EOPNOTSUPP if this function cannot be probed; or another error.
 */
int ks_probe_create(struct ks_spec *spec, struct ks_target *target, struct ks_batch *batch,
		    struct ks_error *err)
{
	struct ks_probe *probe;
	int ret;

	ret = ks_target_check(target, err);
	if (ret)
		return ret;

	probe = probe_alloc(spec, err);
	if (IS_ERR(probe))
		return PTR_ERR(probe);

	ret = probe_register(probe, target, err);
	if (ret) {
		probe_free(probe);
		return ret;
	}

	ret = probe_describe(probe, target, err);
	list_add_tail(&probe->node, ret ? &batch->probes : &spec->probes);
	return ret;
}

int ks_probe_enable(struct ks_probe *probe, struct ks_error *err)
{
	int ret;

	/* While disabled it has been counting the misses of other probes at its address. */
	probe->seen_nested = READ_ONCE(probe->rp.kp.nmissed);
	ret = enable_kretprobe(&probe->rp);
	if (ret)
		return ks_fail(err, ret, "kprobes could not arm %s: %pe", probe->site->function,
			       ERR_PTR(ret));
	/* It would stay disabled even after they are switched on again. */
	if (kprobe_disabled(&probe->rp.kp))
		return ks_fail(err, -ENODEV,
			       "kprobes are switched off: echo 1 > /sys/kernel/debug/kprobes/enabled");

	probe->enabled = true;
	return 0;
}

/* The kernel's counts wrap. They are not atomic either, and step back when CPUs race. */
static u32 take_misses(u32 *seen, u32 now)
{
	u32 misses = now - *seen;

	if (misses > U32_MAX - U16_MAX)
		return 0;
	*seen = now;
	return misses;
}

/* The kernel's counts are narrow and go with the probe, so they are moved to the spec. */
void ks_probe_collect_misses(struct ks_probe *probe)
{
	u32 pool = take_misses(&probe->seen_pool, READ_ONCE(probe->rp.nmissed));
	u32 nested = take_misses(&probe->seen_nested, READ_ONCE(probe->rp.kp.nmissed));

	if (probe->enabled && probe->channel->running) {
		probe->spec->missed_pool += pool;
		probe->spec->missed_nested += nested;
	}
}

/*
 * If ftrace failed to disarm, unregister_kretprobes() would silently leave the probe in the
 * kernel's table, so it must find nothing to disarm. Giving up for lack of memory is no way out:
 * kprobes' ftrace_ops would outlive its filter, and then hook every function. The other errors
 * mean that the probe is not armed, or that ftrace is dead.
 */
static void probe_disarm(struct ks_probe *probe)
{
	int ret;

	while ((ret = disable_kretprobe(&probe->rp)) == -ENOMEM)
		msleep(100);
	if (ret)
		probe->rp.kp.flags |= KPROBE_FLAG_DISABLED;
}

/* Afterwards no handler of theirs runs. Calls that are open return as if unprobed. */
void ks_probes_destroy(struct list_head *probes)
{
	/* Static, so that removal needs no memory and cannot fail. */
	static struct kretprobe *group[4096];
	struct ks_probe *probe, *next;
	int nr = 0;

	lockdep_assert_held(&ks_config_lock);

	list_for_each_entry(probe, probes, node) {
		probe_disarm(probe);
		ks_probe_collect_misses(probe);
		group[nr++] = &probe->rp;
		if (nr == ARRAY_SIZE(group) || list_is_last(&probe->node, probes)) {
			unregister_kretprobes(group, nr);
			nr = 0;
		}
	}

	list_for_each_entry_safe(probe, next, probes, node)
		probe_free(probe);
	INIT_LIST_HEAD(probes);
}
