// SPDX-License-Identifier: GPL-2.0
/*
 * One kretprobe for any number of functions. An ftrace callback at their entries
 * finds the function, applies the filters, and only then takes an instance.
 */

#include <linux/slab.h>

#include "attach.h"
#include "capture/capture.h"
#include "capture/filter.h"
#include "capture/meter.h"
#include "feed.h"
#include "lib/memory.h"
#include "pool.h"
#include "spread.h"

/*
 * ftrace warns if a module loads at an address in the filter of a hook that changes the ip. So such a
 * hook has only one function of a module's, and is gone before that text is freed. This counts
 * them, under ks_config_lock.
 */
unsigned int ks_shared_nr_failing;

#ifdef KS_CAN_SHARE

#define HASH_BITS_MAX		18

#define GONE			1

struct slot {
	unsigned long ip;		/* 0 if it is free, and GONE once its text has gone */
	struct ks_function *function;
};

/*
 * The functions that were armed together. One that goes with its module stays in
 * ftrace's filter, since taking it out can fail, and an empty filter means all.
 */
struct hook {
	struct ftrace_ops ops;
	const bool *running;		/* the sink's, while the hook is armed */
	struct ks_sieve sieve;
	unsigned long mask;		/* of a slot's offset in bytes; 0 while the sink is stopped */
	struct ks_pool *pool;
	struct ks_pool *nmi_pool;	/* a pool breaks if an NMI uses it during a return */

	struct list_head node;
	struct ks_retiree retiree;
	bool fails_in_module;
	unsigned long whole_mask;
	size_t nr_functions;
	size_t nr_slots;
	struct slot slots[];		/* open addressing, with no wrap at the end; the first is GONE */
};

/* What passes between the callback and the entry handler, which kprobes calls. */
struct feeding {
	struct ks_arrival arrival;	/* it has no function if the callback only wants an instance */
	struct kretprobe_instance *instance;
};

static DEFINE_PER_CPU(struct feeding, feeding);

/* Functions lie at irregular distances, so the low bits of their addresses need no mixing. */
static __always_inline unsigned long first_offset(unsigned long ip, unsigned long mask)
{
	return ip * (sizeof(struct slot) / KS_FUNCTION_STEP) & mask;
}

static struct slot *first_slot(struct hook *hook, unsigned long ip, unsigned long mask)
{
	return (void *)hook->slots + first_offset(ip, mask);
}

static __always_inline int capture(struct ks_stash *stash, struct pt_regs *regs)
{
	const struct feeding *now = raw_cpu_ptr(&feeding);

	return ks_capture_entry(stash, regs, (struct ks_arrival){ now->arrival.function, now->arrival.parent });
}

static __always_inline struct ks_pool *pool_of(struct kretprobe_instance *ri)
{
	return container_of(get_kretprobe(ri), struct ks_pool, rp);
}

/* Out of line, so that on_entry() needs no frame. */
static noinline int on_first_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	return capture(ks_pool_stash(pool_of(ri), ri), regs);
}

static int on_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	ks_cpu_set_member(feeding, instance, ri);
	if (!ks_cpu_member(feeding, arrival.function))
		return KS_HOOK_RETURN;
	if (unlikely(!ks_pool_knows(pool_of(ri), ks_stash_of(ri))))
		return on_first_entry(ri, regs);
	return capture(ks_stash_of(ri), regs);
}

/* Gives the instance, or NULL if the pool is empty. With no @function, its stash is left to the caller. */
static __always_inline struct kretprobe_instance *take(struct ks_pool *pool, struct ks_function *function,
						       struct pt_regs *regs, struct ftrace_regs *fregs)
{
	ks_cpu_set_member(feeding, arrival.function, function);
	ks_cpu_set_member(feeding, instance, NULL);
	ks_feed(&pool->rp, regs);
	ks_feed_commit(fregs, regs);
	return ks_cpu_member(feeding, instance);
}

static __always_inline void feed(struct ks_pool *pool, struct ks_arrival arrival,
				 struct pt_regs *regs, struct ftrace_regs *fregs)
{
	ks_cpu_set_member(feeding, arrival.parent, arrival.parent);
	if (unlikely(!take(pool, arrival.function, regs, fregs)))
		ks_capture_no_instance(raw_cpu_ptr(&feeding)->arrival, regs);
}

/* The general way for a call, whatever its function and context. */
static noinline void enter_any(struct ks_function *function, struct ftrace_regs *fregs,
			       struct hook *hook, struct pt_regs *regs)
{
	struct ks_arrival arrival;

	if (unlikely(ks_feed_is_in_trap())) {
		ks_capture_in_trap(function, regs);
		return;
	}
	if (!ks_capture_admit(&arrival, function, regs))
		return;

	if (unlikely(ks_pool_returns_are_unsure() || ks_pool_nmis_are_nested()))
		ks_count(function, KS_CALLS_MISSED_NESTED);
	else
		feed(in_nmi() ? hook->nmi_pool : hook->pool, arrival, regs, fregs);
}

/* With preemption off, so that from here on a stop waits for us. */
static __always_inline bool is_running(const struct hook *hook)
{
	return smp_load_acquire(READ_ONCE(hook->running)); /* pairs with ks_channel_run() */
}

static __always_inline bool is_usual_context(void)
{
	return !ks_pool_returns_are_unsure() && !in_nmi() && !ks_feed_is_in_trap();
}

/*
 * The guard is open for these two. They are out of line, so that the callback saves no registers
 * for a task that it turns away.
 */
static noinline void enter_other(struct ks_function *function, struct ftrace_regs *fregs,
				 struct hook *hook)
{
	enum ks_admission admission = KS_UNDECIDED;
	unsigned long flags = ks_guard_take();
	struct pt_regs *regs = ks_feed_regs(fregs, true);
	struct ks_arrival arrival;

	if (unlikely(!is_running(hook)))
		admission = KS_REJECTED;
	else if (likely(is_usual_context()))
		admission = ks_capture_admit_quickly(&arrival, function, regs, false);

	if (likely(admission == KS_ADMITTED))
		feed(hook->pool, arrival, regs, fregs);
	else if (admission == KS_UNDECIDED)
		enter_any(function, fregs, hook, regs);
	ks_guard_exit(flags);
}

/* For the usual context, which stays so: no other task runs while the machine enters sleep. */
static noinline void enter_plain(struct ks_function *function, struct ftrace_regs *fregs,
				 struct hook *hook)
{
	unsigned long flags = ks_guard_take_at(KS_GUARD_NO_NMI);
	struct pt_regs *regs = ks_feed_regs(fregs, false);
	struct ks_known_stack *known = NULL;
	struct kretprobe_instance *ri;

	if (unlikely(!is_running(hook)))
		goto out;
	if (likely(ks_capture_is_plainly_wanted(function, hook->sieve.exact)) ||
	    ks_capture_task_is_wanted(function->policy))
		known = ks_plain_stack(function, regs);
	if (unlikely(!known)) {
		enter_any(function, fregs, hook, regs);
		goto out;
	}

	ri = take(hook->pool, NULL, regs, fregs);
	if (likely(ri))
		ks_plain_open(ks_pool_stash(pool_of(ri), ri), function, known);
	else
		ks_count_plain(function, KS_CALLS_MISSED_POOL);
out:
	ks_guard_exit(flags);
}

static __always_inline void enter(struct ks_function *function, struct ftrace_regs *fregs,
				  struct hook *hook, enum ks_sieve_kind kind)
{
	if (kind != KS_SIEVE_TREE && likely(ks_function_is_plain(function) && is_usual_context()))
		enter_plain(function, fregs, hook);
	else
		enter_other(function, fregs, hook);
}

static noinline void enter_timed(struct ks_function *function, struct ftrace_regs *fregs,
				 struct hook *hook)
{
	struct ks_lap lap = ks_meter_start();

	enter(function, fregs, hook, hook->sieve.kind);
	ks_meter_stop(lap, function->sink);
}

static noinline void enter_if_open(struct ks_function *function, struct ftrace_regs *fregs,
				   struct hook *hook)
{
	preempt_disable_notrace();
	if (unlikely(!ks_guard_is_open())) {
		if (is_running(hook))
			ks_capture_turn_away(function);
	} else if (ks_meter_is_asked()) {
		enter_timed(function, fregs, hook);
	} else {
		enter(function, fregs, hook, hook->sieve.kind);
	}
	preempt_enable_notrace();
}

static __always_inline void on_call_of(struct ks_function *function, struct ftrace_regs *fregs,
				       struct hook *hook, enum ks_sieve_kind kind)
{
	if (kind != KS_SIEVE_TREE && likely(!ks_sieve_passes_current(&hook->sieve, kind)))
		ks_count(function, KS_CALLS_REJECTED);
	/* Code that can be preempted is in no handler, so it finds the guard open on any CPU. */
	else if (likely(ks_guard_is_plainly_open()))
		enter(function, fregs, hook, kind);
	else
		enter_if_open(function, fregs, hook);
}

/*
 * It can be preempted. Unregistering waits for that too. Either value of a mask or of a slot that
 * is being changed will do.
 */
static __always_inline void on_call(unsigned long ip, struct ftrace_ops *ops,
				    struct ftrace_regs *fregs, enum ks_sieve_kind kind)
{
	struct hook *hook = container_of(ops, struct hook, ops);
	const struct hook *moved;

	/* A task with no hooked return is in no tree. Counting its calls would cost it half as much again. */
	if (kind == KS_SIEVE_TREE && likely(!ks_compat_first_instance(current) && !ks_taker_is_woken()))
		return;

	/* Its first slot is the one in question. The loads add that offset for nothing. */
	moved = (void *)hook + first_offset(ip, data_race(hook->mask));
	for (;; moved = (void *)moved + sizeof(struct slot)) {
		OPTIMIZER_HIDE_VAR(moved);
		if (likely(data_race(moved->slots->ip) == ip)) /* it may be turning into GONE */
			break;
		if (!READ_ONCE(moved->slots->ip) || !READ_ONCE(hook->mask))
			return;
	}
	on_call_of(moved->slots->function, fregs, hook, kind);
}

#define DEFINE_CALLBACK(name, kind)							\
	static void name(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,	\
			 struct ftrace_regs *fregs)						\
	{										\
		on_call(ip, ops, fregs, kind);						\
	}

DEFINE_CALLBACK(on_call_of_any, KS_SIEVE_NONE)
DEFINE_CALLBACK(on_call_by_pid, KS_SIEVE_PID)
DEFINE_CALLBACK(on_call_by_family, KS_SIEVE_FAMILY)
DEFINE_CALLBACK(on_call_by_comm, KS_SIEVE_COMM)
DEFINE_CALLBACK(on_call_by_cgroup, KS_SIEVE_CGROUP)
DEFINE_CALLBACK(on_call_in_tree, KS_SIEVE_TREE)

static const ftrace_func_t callbacks[] = {
	[KS_SIEVE_NONE] = on_call_of_any,
	[KS_SIEVE_PID] = on_call_by_pid,
	[KS_SIEVE_FAMILY] = on_call_by_family,
	[KS_SIEVE_COMM] = on_call_by_comm,
	[KS_SIEVE_CGROUP] = on_call_by_cgroup,
	[KS_SIEVE_TREE] = on_call_in_tree,
};

/* With the entries of ftrace's filter, and its copy while that is set. */
static size_t hook_bytes(size_t nr_slots)
{
	return sizeof(struct hook) + nr_slots * (sizeof(struct slot) + 16);
}

static void hook_free(struct hook *hook)
{
	ks_shared_nr_failing -= hook->fails_in_module;
	ftrace_free_filter(&hook->ops);
	ks_memory_refund(hook_bytes(hook->nr_slots));
	kvfree(hook);
}

static void hook_detach(struct ks_retiree *retiree)
{
	struct hook *hook = container_of(retiree, struct hook, retiree);

	if (unregister_ftrace_function(&hook->ops)) {
		retiree->release = NULL;
		ks_feed_outlive_ftrace();
	}
}

static void hook_release(struct ks_retiree *retiree)
{
	hook_free(container_of(retiree, struct hook, retiree));
}

static struct hook *hook_alloc(size_t nr, struct ks_error *err)
{
	unsigned int bits = min(order_base_2(nr) + 1, HASH_BITS_MAX);
	/* The search ends at a free slot even if all functions have the last hash. */
	size_t nr_slots = BIT(bits) + nr + 2;
	struct hook *hook;
	int ret;

	ret = ks_memory_charge(hook_bytes(nr_slots), "probe fewer functions", err);
	if (ret)
		return ERR_PTR(ret);

	hook = kvzalloc(struct_size(hook, slots, nr_slots), KS_GFP);
	if (!hook) {
		ks_memory_refund(hook_bytes(nr_slots));
		return ERR_PTR(ks_fail_nomem(err));
	}

	hook->running = &ks_never_running;
	hook->whole_mask = (BIT(bits) - 1) * sizeof(struct slot);
	hook->slots[0].ip = GONE;
	hook->nr_slots = nr_slots;
	hook->nr_functions = nr;
	hook->retiree = (struct ks_retiree){ .detach = hook_detach, .release = hook_release };
	return hook;
}

static int hook_register(struct hook *hook, struct ks_function **functions, struct ks_error *err)
{
	unsigned long *ips = kvmalloc_array(hook->nr_functions, sizeof(*ips), KS_GFP);
	int ret;

	if (!ips)
		return ks_fail_nomem(err);

	for (size_t i = 0; i < hook->nr_functions; i++) {
		struct slot *slot;

		ips[i] = ks_ftrace_site(functions[i]->addr);
		for (slot = first_slot(hook, ips[i], hook->whole_mask); slot->ip; slot++)
			;
		*slot = (struct slot){ ips[i], functions[i] };
	}
	ret = ftrace_set_filter_ips(&hook->ops, ips, hook->nr_functions, 0, 0);
	kvfree(ips);
	if (!ret)
		ret = register_ftrace_function(&hook->ops);

	if (ret == -ENOMEM)
		return ks_fail_nomem(err);
	if (ret == -EBUSY && hook->ops.flags & FTRACE_OPS_FL_IPMODIFY)
		return ks_fail(err, ret, "a live patch, or another run that makes calls fail, has one of the functions");
	if (ret)
		return ks_fail(err, ret, "ftrace could not arm the functions: %pe", ERR_PTR(ret));
	return 0;
}

static int add_pool(struct ks_attachment *attachment, u32 instances, struct ks_error *err)
{
	struct ks_pool *pool;

	pool = ks_pool_create_shared(attachment->policy->stash_size, instances, on_entry, err);
	if (IS_ERR(pool))
		return PTR_ERR(pool);

	list_add_tail(&pool->node, &attachment->pools);
	return 0;
}

/* The first is the one that is fed, and the last is for NMIs. */
static int add_pools(struct ks_attachment *attachment, struct ks_error *err)
{
	struct ks_pool *pool;
	int ret;

	if (ks_spread_is_needed())
		ret = ks_spread_add_pools(&attachment->pools, attachment->policy->stash_size,
					  attachment->instances, on_entry, err);
	else
		ret = add_pool(attachment, attachment->instances, err);
	if (!ret)
		ret = add_pool(attachment, ks_pool_nmi_instances(attachment->instances), err);
	if (ret)
		return ret;

	list_for_each_entry(pool, &attachment->pools, node)
		ks_feed_take_returns(&pool->rp, ks_capture_rethook);
	return ks_pool_watch(list_first_entry(&attachment->pools, struct ks_pool, node), err);
}

/* Leaves a hook that leads to nothing, for ftrace to call for ever. */
static void hook_abandon(struct hook *hook)
{
	for (size_t i = 0; i < hook->nr_slots; i++)
		if (hook->slots[i].ip)
			WRITE_ONCE(hook->slots[i].ip, GONE);
	synchronize_rcu_tasks();
	ks_feed_outlive_ftrace();
}

static struct ks_sieve sieve_for(const struct ks_policy *policy, const struct ks_function *first)
{
	struct ks_sieve sieve = ks_filter_sieve(policy->filter);

	/* Only a plain function, and so only the first case, asks whether the sieve is exact. */
	switch (policy->settings.scope) {
	case KS_SCOPE_ANY:
	case KS_SCOPE_OUTER:
	case KS_SCOPE_ROOT:
		return sieve;
	case KS_SCOPE_CALLEE:
		return first->links_outside ? ks_filter_sieve(NULL) : (struct ks_sieve){ KS_SIEVE_TREE };
	default:
		return ks_filter_sieve(NULL);
	}
}

static void hook_run(struct hook *hook, bool running)
{
	WRITE_ONCE(hook->mask, running ? hook->whole_mask : 0);
}

static int add_hook(struct ks_attachment *attachment, struct ks_function **functions, size_t nr,
		    struct ks_error *err)
{
	const struct ks_policy *policy = attachment->policy;
	struct hook *hook = hook_alloc(nr, err);
	int ret;

	if (IS_ERR(hook))
		return PTR_ERR(hook);

	hook->sieve = sieve_for(policy, functions[0]);
	hook->ops.func = callbacks[hook->sieve.kind];
	hook->ops.flags = policy->settings.fail ? KS_SKIP_FLAGS : KS_FEED_FLAGS;
	hook->fails_in_module = policy->settings.fail && *functions[0]->site->module;
	ks_shared_nr_failing += hook->fails_in_module;
	hook->pool = list_first_entry(&attachment->pools, struct ks_pool, node);
	hook->nmi_pool = list_last_entry(&attachment->pools, struct ks_pool, node);
	ret = hook_register(hook, functions, err);
	if (ret) {
		/* ftrace has shut itself down half way, and has kept what it had patched. */
		if (hook->ops.flags & FTRACE_OPS_FL_ENABLED)
			hook_abandon(hook);
		else
			hook_free(hook);
		return ret;
	}

	/* Only now: patching the text makes millions of calls, which nobody asked to see. */
	WRITE_ONCE(hook->running, &policy->sink->running);
	hook_run(hook, READ_ONCE(policy->sink->running));
	list_add_tail(&hook->node, &attachment->hooks);
	return 0;
}

/* The reaper detaches hooks before it unregisters the pools that they feed. */
static void retire_unused_pools(struct ks_attachment *attachment)
{
	struct ks_pool *pool, *next;

	if (list_empty(&attachment->hooks))
		list_for_each_entry_safe(pool, next, &attachment->pools, node)
			ks_pool_retire(pool);
}

static void hook_retire(struct hook *hook)
{
	WRITE_ONCE(hook->running, &ks_never_running);
	hook_run(hook, false);
	list_del(&hook->node);
	ks_reaper_add(&hook->retiree);
}

/* How many of @functions, from the first, can have one hook. It may put them in another order. */
static size_t hook_size(const struct ks_policy *policy, struct ks_function **functions, size_t nr)
{
	size_t size = 0;

	if (!policy->settings.fail) {
		for (size_t i = 0; i < nr; i++) {
			if (functions[i]->links_outside == functions[0]->links_outside) {
				swap(functions[i], functions[size]);
				size++;
			}
		}
		return size;
	}
	while (size < nr && !*functions[size]->site->module)
		size++;
	return size ?: 1;
}

static int add(struct ks_attachment *attachment, struct ks_function **functions, size_t nr,
	       struct ks_error *err)
{
	int ret = list_empty(&attachment->pools) ? add_pools(attachment, err) : 0;
	const struct list_head *last = attachment->hooks.prev;

	for (size_t done = 0, size; !ret && done < nr; done += size) {
		size = hook_size(attachment->policy, functions + done, nr - done);
		ret = add_hook(attachment, functions + done, size, err);
	}
	while (ret && attachment->hooks.prev != last)
		hook_retire(list_last_entry(&attachment->hooks, struct hook, node));
	retire_unused_pools(attachment);
	return ret;
}

static void hook_drop(struct hook *hook, const struct ks_range *text)
{
	for (struct slot *slot = hook->slots; slot < hook->slots + hook->nr_slots; slot++) {
		if (slot->ip > GONE && ks_range_has(text, slot->ip)) {
			WRITE_ONCE(slot->ip, GONE);
			hook->nr_functions--;
		}
	}
	if (!hook->nr_functions)
		hook_retire(hook);
}

static void drop(struct ks_attachment *attachment, const struct ks_range *text)
{
	struct hook *hook, *next;

	list_for_each_entry_safe(hook, next, &attachment->hooks, node)
		hook_drop(hook, text);
	retire_unused_pools(attachment);
}

static void run(struct ks_attachment *attachment, bool running)
{
	struct hook *hook;

	list_for_each_entry(hook, &attachment->hooks, node)
		hook_run(hook, running);
}

const struct ks_attach_ops ks_attach_shared = { .add = add, .drop = drop, .run = run };

#else

/* ks_shared_obstacle() keeps it from being chosen. */
const struct ks_attach_ops ks_attach_shared;

#endif /* KS_CAN_SHARE */
