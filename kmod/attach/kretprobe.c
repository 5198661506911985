// SPDX-License-Identifier: GPL-2.0
/* A kretprobe, with a pool of its own, for each function. */

#include <linux/sched/signal.h>

#include "attach.h"
#include "canary.h"
#include "capture/capture.h"
#include "capture/meter.h"
#include "feed.h"
#include "lib/lock.h"
#include "pool.h"
#include "spread.h"

/* The pool whose function an NMI has called, until the NMI pool has given it an instance. */
static DEFINE_PER_CPU(struct ks_pool *, nmi_hit);

/* @ri is from @pool, which is that of @function or the NMI pool. The guard is open. */
static enum ks_hooking enter_open(struct ks_function *function, struct ks_pool *pool,
				  struct kretprobe_instance *ri, struct pt_regs *regs)
{
	enum ks_hooking hooking = KS_SKIP_RETURN;
	unsigned long flags = ks_guard_take();
	enum ks_admission admission;
	struct ks_arrival arrival;

	admission = ks_capture_admit_quickly(&arrival, function, regs, !function->policy->filter);
	if (admission == KS_ADMITTED ||
	    (admission == KS_UNDECIDED && ks_capture_admit(&arrival, function, regs))) {
		if (unlikely(ks_pool_returns_are_unsure()))
			ks_count(function, KS_CALLS_MISSED_NESTED);
		else if (likely(ks_function_is_plain(function)))
			hooking = ks_plain_entry(ks_pool_stash(pool, ri), regs, function);
		else
			hooking = ks_capture_entry(ks_pool_stash(pool, ri), regs, arrival);
	}
	ks_guard_exit(flags);
	return hooking;
}

static noinline enum ks_hooking enter(struct ks_function *function, struct ks_pool *pool,
				      struct kretprobe_instance *ri, struct pt_regs *regs)
{
	enum ks_hooking hooking;
	struct ks_lap lap;

	if (!ks_guard_is_open()) {
		ks_capture_turn_away(function);
		return KS_SKIP_RETURN;
	}
	if (!ks_meter_is_asked())
		return enter_open(function, pool, ri, regs);

	lap = ks_meter_start();
	hooking = enter_open(function, pool, ri, regs);
	ks_meter_stop(lap, function->sink);
	return hooking;
}

static int on_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct ks_pool *pool = ks_pool_of(ri);

	if (unlikely(!pool || !ks_pool_is_running(pool)))
		return KS_SKIP_RETURN;
	if (likely(ks_guard_is_plainly_open()))
		return enter_open(pool->function, pool, ri, regs);
	return enter(pool->function, pool, ri, regs);
}

static int on_nmi_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct ks_function *function = __this_cpu_read(nmi_hit)->function;

	__this_cpu_write(nmi_hit, NULL);
	return enter(function, ks_pool_of(ri), ri, regs);
}

/*
 * Off an ftrace site, and until it is optimised, a probe is an int3, whose handler counts as an
 * NMI. An optimised probe saves the registers right below sp, and an int3 leaves a gap.
 */
static bool is_only_breakpoint(struct kprobe *kp, struct pt_regs *regs)
{
	return nmi_count() == NMI_OFFSET && !kprobe_ftrace(kp) &&
	       kernel_stack_pointer(regs) != (unsigned long)(regs + 1);
}

/* kprobes lets one hit at a time in on a CPU, so nothing else uses @nmi_hit meanwhile. */
static noinline void on_nmi_hit(struct ks_pool *pool, struct pt_regs *regs)
{
	if (!ks_pool_is_running(pool))
		return;
	if (!pool->nmi_pool || ks_pool_nmis_are_nested()) {
		ks_count(pool->function, KS_CALLS_MISSED_NESTED);
		return;
	}

	__this_cpu_write(nmi_hit, pool);
	ks_feed(&pool->nmi_pool->rp, regs);
	if (__this_cpu_read(nmi_hit))
		ks_count(pool->function, KS_CALLS_MISSED_POOL);
}

/*
 * kprobes takes an instance before it asks the entry handler, which is too late to keep an
 * NMI out of the pool. So where that matters this stands in front of kprobes' own routine.
 */
static int on_hit(struct kprobe *kp, struct pt_regs *regs)
{
	struct ks_pool *pool = ks_pool_of_hit(kp);

	if (likely(!in_nmi()) || is_only_breakpoint(kp, regs))
		return pool->take_instance(kp, regs);
	on_nmi_hit(pool, regs);
	return 0;
}

/* With fail=1. The entry handler may change the ip, and kprobes must then be told to leave it. */
static int on_failing_hit(struct kprobe *kp, struct pt_regs *regs)
{
	struct ks_pool *pool = ks_pool_of_hit(kp);
	unsigned long ip = instruction_pointer(regs);

	/* It is inside the first instruction, where it would mislead a walk. */
	instruction_pointer_set(regs, (unsigned long)kp->addr);
	if (KS_NMIS_BREAK_POOLS)
		on_hit(kp, regs);
	else
		pool->take_instance(kp, regs);
	if (instruction_pointer(regs) != (unsigned long)kp->addr)
		return 1;
	instruction_pointer_set(regs, ip);
	return 0;
}

static void after_pin(struct kprobe *kp, struct pt_regs *regs, unsigned long flags)
{
}

/* An optimised probe ignores a change of the ip, and none is optimised beside one with a post_handler. */
static int pin(struct ks_pool *pool, struct ks_error *err)
{
	int ret;

	if (!IS_ENABLED(CONFIG_OPTPROBES) || kprobe_ftrace(&pool->rp.kp))
		return 0;
	pool->pin = (struct kprobe){
		.addr = pool->rp.kp.addr, .post_handler = after_pin, .flags = KPROBE_FLAG_DISABLED,
	};
	ret = register_kprobe(&pool->pin);
	if (ret)
		return ks_fail(err, ret == -ENOMEM ? ret : -EBUSY, "kprobes refuses a second probe on %s: %pe",
			       pool->function->site->function, ERR_PTR(ret));
	pool->retiree.kp = &pool->pin;
	return 0;
}

static bool is_refusal(int error)
{
	return error == -EPERM || error == -EOPNOTSUPP;
}

/* Registers @pool, which has a name or the address of @name. It is gone on failure. */
static int register_on(struct ks_pool *pool, const char *name, struct ks_error *err)
{
	bool by_name = pool->rp.kp.symbol_name;
	int ret = ks_pool_register(pool, err);

	if (ret == -ENOMEM || (ret == -ENOENT && by_name))
		return ret;
	if (ret == -EINVAL && by_name)
		return ks_fail(err, -EOPNOTSUPP,
			       "%s is not a function that can be probed: it is data, __init code that was freed after boot, or on the kprobes blacklist",
			       name);
	if (ret == -EINVAL)
		return ks_fail(err, -EPERM, "%s " KS_BLACKLISTED, name);
	if (ret)
		return ks_fail(err, -EOPNOTSUPP, "%s is not a function that kprobes accepts: %pe",
			       name, ERR_PTR(ret));
	return 0;
}

/**
 * ks_kretprobe_try() - see whether kprobes takes a function, without arming it
 * @name: the function
 * @addr: its address; or 0, to have kprobes find the name and give an address inside it
 * @err: why not, unless the result is -ENOENT
 *
 * Context: under ks_config_lock. It leaves a probe for the reaper.
 * Return: 0; -ENOENT for an unknown name; -EPERM or -EOPNOTSUPP if it is refused; -ENOMEM.
 */
int ks_kretprobe_try(const char *name, unsigned long *addr, struct ks_error *err)
{
	struct ks_pool *pool = ks_pool_alloc(0, 1, on_entry, err);
	int ret;

	if (IS_ERR(pool))
		return PTR_ERR(pool);

	if (*addr)
		pool->rp.kp.addr = (kprobe_opcode_t *)*addr;
	else
		pool->rp.kp.symbol_name = name;
	ret = register_on(pool, name, err);
	if (ret)
		return ret;

	if (!*addr)
		*addr = (unsigned long)pool->rp.kp.addr;
	pool->rp.kp.symbol_name = NULL;
	ks_pool_retire(pool);
	return 0;
}

static int create(struct ks_attachment *attachment, struct ks_function *function,
		  struct list_head *pools, struct ks_error *err)
{
	/* Only on_hit() keeps NMIs out of a depot. */
	bool spread = KS_NMIS_BREAK_POOLS && attachment->spread;
	u32 instances = spread ? ks_spread_instances(attachment->instances) : attachment->instances;
	struct ks_pool *pool;
	int ret;

	/* Thousands of them take minutes. */
	if (fatal_signal_pending(current))
		return ks_fail(err, -EINTR, "the writer was killed");

	pool = ks_pool_alloc(attachment->policy->stash_size, instances, on_entry, err);
	if (IS_ERR(pool))
		return PTR_ERR(pool);

	pool->function = function;
	pool->rp.kp.addr = (kprobe_opcode_t *)function->addr;
	ret = register_on(pool, function->site->function, err);
	if (ret)
		return ret;

	list_add_tail(&pool->node, pools);
	pool->nmi_pool = attachment->nmi_pool;
	if (spread)
		ks_spread_open_depot(pool, attachment->instances);
	if (attachment->policy->settings.fail) {
		ks_pool_divert(pool, on_failing_hit);
		return pin(pool, err);
	}
	if (KS_NMIS_BREAK_POOLS)
		ks_pool_divert(pool, on_hit);
	return 0;
}

/* It is fed as a shared pool is. Where that is ruled out, calls in NMIs are counted as missed. */
static int add_nmi_pool(struct ks_attachment *attachment, struct ks_error *err)
{
	struct ks_pool *pool;

	if (!KS_NMIS_BREAK_POOLS || attachment->nmi_pool || ks_shared_obstacle())
		return 0;

	pool = ks_pool_create_shared(attachment->policy->stash_size,
				     ks_pool_nmi_instances(attachment->instances), on_nmi_entry, err);
	if (IS_ERR(pool))
		return PTR_ERR(pool);
	list_add_tail(&pool->node, &attachment->pools);
	attachment->nmi_pool = pool;
	return 0;
}

/* The reaper keeps the order, so the probes that feed it are out of the kernel before it goes. */
static void retire_unused_nmi_pool(struct ks_attachment *attachment)
{
	if (attachment->nmi_pool && list_is_singular(&attachment->pools)) {
		ks_pool_retire(attachment->nmi_pool);
		attachment->nmi_pool = NULL;
	}
}

static int enable(struct ks_pool *pool, bool unlock, struct ks_error *err)
{
	int ret;

	if (fatal_signal_pending(current))
		return ks_fail(err, -EINTR, "the writer was killed");
	ret = ks_pool_watch(pool, err);
	if (ret)
		return ret;

	/* While disabled it has been counting the misses of other probes at its address. */
	ks_pool_collect_misses(pool);
	WRITE_ONCE(pool->running, &pool->function->policy->sink->running);
	if (unlock)
		mutex_unlock(&ks_config_lock);
	ret = ks_canary_enable(&pool->rp.kp, pool->function->site->function, err);
	if (unlock)
		mutex_lock(&ks_config_lock);
	return ret;
}

/* Nothing fires until every function is known to be fit. */
static int add(struct ks_attachment *attachment, struct ks_function **functions, size_t nr,
	       struct ks_error *err)
{
	struct ks_pool *pool, *next;
	LIST_HEAD(pools);
	int ret;

	ret = add_nmi_pool(attachment, err);
	if (ret)
		return ret;

	for (size_t i = 0; i < nr; i++) {
		ret = create(attachment, functions[i], &pools, err);
		if (is_refusal(ret))
			functions[i] = NULL;
		else if (ret)
			goto err;
		cond_resched();
	}

	list_for_each_entry(pool, &pools, node) {
		ret = enable(pool, attachment->may_unlock, err);
		if (ret)
			goto err;
	}
	list_splice_tail(&pools, &attachment->pools);
	retire_unused_nmi_pool(attachment);
	return 0;

err:
	list_for_each_entry_safe(pool, next, &pools, node)
		ks_pool_retire(pool);
	retire_unused_nmi_pool(attachment);
	return ret;
}

static void drop(struct ks_attachment *attachment, const struct ks_range *text)
{
	struct ks_pool *pool, *next;

	list_for_each_entry_safe(pool, next, &attachment->pools, node)
		if (pool->function && ks_range_has(text, pool->function->addr))
			ks_pool_retire(pool);
	retire_unused_nmi_pool(attachment);
}

const struct ks_attach_ops ks_attach_kretprobes = { .add = add, .drop = drop };
