// SPDX-License-Identifier: GPL-2.0
/*
 * Memory is freed everywhere and all the time, so a release takes no instance and no
 * stack. It is looked up at its entry, before the address can be handed out again.
 */

#include <linux/ktime.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "counters.h"
#include "emit.h"
#include "guard.h"
#include "handover.h"
#include "watch.h"

enum shape {
	OBJECT_ARRAY,	/* all of them or, if an allocation returns 0, none */
	PAGE_ARRAY,	/* it returns how many */
	RCU_HEAD,
	VM_AREA,	/* it returns a struct vm_struct, and releases take that one's address */
};

/* For a function that does not pass one plain pointer. Arguments count from 0. */
struct ks_watch_rule {
	const char *function;
	enum shape shape;
	u8 array;
	u8 length;
};

/* No tracepoint fires for the objects of a bulk call. */
static const struct ks_watch_rule rules[] = {
	{ "kmem_cache_alloc_bulk", OBJECT_ARRAY, .array = 3, .length = 2 },
	{ "kmem_cache_alloc_bulk_noprof", OBJECT_ARRAY, .array = 3, .length = 2 },
	{ "kmem_cache_free_bulk", OBJECT_ARRAY, .array = 2, .length = 1 },
	{ "__alloc_pages_bulk", PAGE_ARRAY, .array = 5 },
	{ "alloc_pages_bulk_noprof", PAGE_ARRAY, .array = KS_COMPAT_BULK_PAGES_ARG },
	{ "kvfree_call_rcu", RCU_HEAD },
	{ "get_vm_area_caller", VM_AREA },
	{ "__get_vm_area_caller", VM_AREA },
};

/**
 * ks_watch_rule() - find how a function passes addresses
 * @site: the function
 *
 * Context: Any.
 * Return: a rule, or NULL for the usual way.
 */
const struct ks_watch_rule *ks_watch_rule(const struct ks_site *site)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules) && !*site->module; i++)
		if (!strcmp(site->function, rules[i].function))
			return &rules[i];
	return NULL;
}

/* Gives 0 if it cannot be read. */
static unsigned long element(unsigned long array, size_t index)
{
	unsigned long value;

	if (copy_from_kernel_nofault(&value, (unsigned long *)array + index, sizeof(value)))
		return 0;
	return value;
}

static void watch(struct ks_stash *stash, unsigned long address)
{
	ks_addresses_add(stash->sink->store->watched, address);
	ks_handover_note(stash, address);
}

static void watch_array(struct ks_stash *stash, u32 result, u64 return_ns)
{
	const struct ks_watch_rule *rule = stash->function->watch_rule;
	struct ks_rec_address record = { .call = stash->id, .time_ns = return_ns };
	const u64 *args = ks_stash_args(stash);
	size_t nr = result;

	if (stash->function->plan.args.nr <= rule->array || !args[rule->array])
		return;
	if (rule->shape == OBJECT_ARRAY && result)
		nr = args[rule->length];

	for (size_t i = 0; i < nr; i++) {
		record.address = element(args[rule->array], i);
		if (!record.address)
			break;
		watch(stash, record.address);
		ks_emit_address(stash->sink, &record);
	}
}

/**
 * ks_watch_allocation() - watch what a call with scope=allocate gives its caller
 * @stash: the call, which is about to be recorded
 * @raw: what it returns
 * @return_ns: when
 *
 * Context: inside the guard.
 * Return: @raw, without the bits that a bulk allocator of objects leaves undefined; or the
 * address of the area that it describes.
 */
u64 ks_watch_allocation(struct ks_stash *stash, u64 raw, u64 return_ns)
{
	const struct ks_watch_rule *rule = stash->function->watch_rule;

	if (rule && rule->shape == OBJECT_ARRAY)
		raw = ks_compat_bulk_result(raw);
	if (rule && rule->shape == VM_AREA && raw)
		raw = element(raw + offsetof(struct vm_struct, addr), 0);

	if (rule && rule->shape != VM_AREA)
		watch_array(stash, raw, return_ns);
	else if (!ZERO_OR_NULL_PTR(raw) && !IS_ERR_VALUE(raw))
		watch(stash, raw);
	return raw;
}

static void record_release(struct ks_sink *sink, unsigned long address)
{
	struct ks_rec_address record = {
		.rec.flags = KS_ADDRESS_RELEASED,
		.address = address,
		.time_ns = ktime_get_mono_fast_ns(),
	};

	ks_emit_address(sink, &record);
}

static void release(struct ks_sink *sink, unsigned long address)
{
	if (ks_addresses_take(sink->store->watched, address))
		record_release(sink, address);
}

static void release_array(struct ks_sink *sink, unsigned long array, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		release(sink, element(array, i));
}

/* Older kernels pass the offset of the head in place of the object's address. */
static unsigned long rcu_object(struct pt_regs *regs)
{
	unsigned long head = regs_get_kernel_argument(regs, 0);
	unsigned long second = regs_get_kernel_argument(regs, 1);

	return head && second < PAGE_SIZE ? head - second : second;
}

/**
 * ks_watch_release() - record the watched addresses that a call with scope=release is given
 * @function: what is being called
 * @regs: at its entry
 *
 * Context: inside the guard.
 */
void ks_watch_release(const struct ks_function *function, struct pt_regs *regs)
{
	const struct ks_watch_rule *rule = function->watch_rule;
	unsigned int last = max_t(unsigned int, function->plan.args.nr, 1) - 1;
	struct ks_sink *sink = function->policy->sink;

	if (!rule)
		release(sink, regs_get_kernel_argument(regs, last));
	else if (rule->shape == RCU_HEAD)
		release(sink, rcu_object(regs));
	else if (rule->shape == OBJECT_ARRAY)
		release_array(sink, regs_get_kernel_argument(regs, rule->array),
			      regs_get_kernel_argument(regs, rule->length));
}

static void on_free(const struct ks_policy *policy, unsigned long address)
{
	struct ks_sink *sink = policy->sink;
	unsigned long flags;

	preempt_disable_notrace();
	/* Pairs with ks_channel_run(). */
	if (!smp_load_acquire(&sink->running) || !ks_addresses_take(sink->store->watched, address))
		goto out;

	if (ks_guard_enter(&flags)) {
		record_release(sink, address);
		ks_guard_exit(flags);
	} else {
		ks_count_lost_record(sink);
	}
out:
	preempt_enable_notrace();
}

void ks_watch_on_kfree(void *policy, unsigned long caller, const void *object)
{
	on_free(policy, (unsigned long)object);
}

void ks_watch_on_cache_free(void *policy, unsigned long caller, const void *object,
			    const struct kmem_cache *cache)
{
	on_free(policy, (unsigned long)object);
}

void ks_watch_on_page_free(void *policy, struct page *page, unsigned int order)
{
	on_free(policy, (unsigned long)page);
}

void ks_watch_on_percpu_free(void *policy, void *base, int offset, void __percpu *object)
{
	on_free(policy, (__force unsigned long)object);
}
