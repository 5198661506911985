// SPDX-License-Identifier: GPL-2.0
/* A kretprobe, with a pool of its own, for each function. */

#include <linux/sched/signal.h>

#include "attach.h"
#include "canary.h"
#include "capture/capture.h"
#include "lib/lock.h"
#include "pool.h"

static int on_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct ks_pool *pool = ks_pool_of(ri);
	enum ks_hooking hooking = KS_SKIP_RETURN;
	enum ks_admission admission;
	struct ks_arrival arrival;
	unsigned long flags;

	/* Pairs with ks_channel_run(). */
	if (unlikely(!pool || !smp_load_acquire(READ_ONCE(pool->running))))
		return KS_SKIP_RETURN;
	if (unlikely(!ks_guard_enter(&flags))) {
		ks_capture_turn_away(pool->function);
		return KS_SKIP_RETURN;
	}

	admission = ks_capture_admit_quickly(&arrival, pool->function, regs,
					     !pool->function->policy->filter);
	if (admission == KS_ADMITTED ||
	    (admission == KS_UNDECIDED && ks_capture_admit(&arrival, pool->function, regs)))
		hooking = ks_capture_entry(ks_pool_stash(pool, ri), regs, arrival);
	ks_guard_exit(flags);
	return hooking;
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
	struct ks_pool *pool;
	int ret;

	/* Thousands of them take minutes. */
	if (fatal_signal_pending(current))
		return ks_fail(err, -EINTR, "the writer was killed");

	pool = ks_pool_alloc(attachment->policy->stash_size, attachment->instances, on_entry, err);
	if (IS_ERR(pool))
		return PTR_ERR(pool);

	pool->function = function;
	pool->rp.kp.addr = (kprobe_opcode_t *)function->addr;
	ret = register_on(pool, function->site->function, err);
	if (!ret)
		list_add_tail(&pool->node, pools);
	return ret;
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
	return 0;

err:
	list_for_each_entry_safe(pool, next, &pools, node)
		ks_pool_retire(pool);
	return ret;
}

static void drop(struct ks_attachment *attachment, const struct ks_range *text)
{
	struct ks_pool *pool, *next;

	list_for_each_entry_safe(pool, next, &attachment->pools, node)
		if (ks_range_has(text, pool->function->addr))
			ks_pool_retire(pool);
}

const struct ks_attach_ops ks_attach_kretprobes = { .add = add, .drop = drop };
