// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "allocators.h"

#define PAGE_BYTES 4096

enum operation {
	ALLOCATE,	/* the argument is the size */
	REALLOCATE,	/* likewise, and the first is the old address */
	FROM_CACHE,	/* the argument is the cache */
	CREATE_CACHE,	/* the argument is the size of its objects */
	BULK_ALLOCATE,	/* it returns how many */
	RELEASE,	/* the argument is the address */
	RELEASE_RCU,
	BULK_RELEASE,	/* the argument is how many */
};

struct allocator {
	const char *name;
	enum operation operation;
	unsigned int arg;
};

/*
 * The functions that every other allocator ends in, and the few around them that
 * a compiler can inline them into. On 6.12 most names end in _noprof.
 */
static const struct allocator allocators[] = {
	{ "__kmalloc", ALLOCATE, 1 },
	{ "__kmalloc_noprof", ALLOCATE, 1 },
	{ "__kmalloc_node", ALLOCATE, 1 },
	{ "__kmalloc_node_noprof", ALLOCATE, 1 },
	{ "__kmalloc_node_track_caller", ALLOCATE, 1 },
	{ "__kmalloc_node_track_caller_noprof", ALLOCATE, 1 },
	{ "kmalloc_trace", ALLOCATE, 3 },
	{ "__kmalloc_cache_noprof", ALLOCATE, 3 },
	{ "kmalloc_node_trace", ALLOCATE, 4 },
	{ "__kmalloc_cache_node_noprof", ALLOCATE, 4 },
	{ "kmalloc_large", ALLOCATE, 1 },
	{ "__kmalloc_large_noprof", ALLOCATE, 1 },
	{ "kmalloc_large_node", ALLOCATE, 1 },
	{ "__kmalloc_large_node_noprof", ALLOCATE, 1 },
	{ "kvmalloc_node", ALLOCATE, 1 },
	{ "__kvmalloc_node_noprof", ALLOCATE, 1 },
	{ "__vmalloc_node_range", ALLOCATE, 1 },
	{ "__vmalloc_node_range_noprof", ALLOCATE, 1 },
	{ "krealloc", REALLOCATE, 2 },
	{ "krealloc_noprof", REALLOCATE, 2 },
	{ "krealloc_node_align_noprof", REALLOCATE, 2 },
	{ "kvrealloc_noprof", REALLOCATE, 2 },
	{ "kvrealloc_node_align_noprof", REALLOCATE, 2 },
	{ "kmem_cache_alloc", FROM_CACHE, 1 },
	{ "kmem_cache_alloc_noprof", FROM_CACHE, 1 },
	{ "kmem_cache_alloc_lru", FROM_CACHE, 1 },
	{ "kmem_cache_alloc_lru_noprof", FROM_CACHE, 1 },
	{ "kmem_cache_alloc_node", FROM_CACHE, 1 },
	{ "kmem_cache_alloc_node_noprof", FROM_CACHE, 1 },
	{ "kmem_cache_create_usercopy", CREATE_CACHE, 2 },
	{ "__kmem_cache_create_args", CREATE_CACHE, 2 },
	{ "kmem_cache_alloc_bulk", BULK_ALLOCATE, 0 },
	{ "kmem_cache_alloc_bulk_noprof", BULK_ALLOCATE, 0 },
	{ "kfree", RELEASE, 1 },
	{ "kfree_sensitive", RELEASE, 1 },
	{ "kvfree", RELEASE, 1 },
	{ "vfree", RELEASE, 1 },
	{ "kmem_cache_free", RELEASE, 2 },
	{ "kvfree_call_rcu", RELEASE_RCU, 0 },
	{ "kmem_cache_free_bulk", BULK_RELEASE, 2 },
};

/* Functions that only pass an allocation on to their caller, who owns it. */
static const char *const wrappers[] = {
	"__vcalloc", "__vmalloc", "__vmalloc_array", "__vmalloc_node", "__do_krealloc",
	"bitmap_alloc", "bitmap_alloc_node", "bitmap_zalloc", "bitmap_zalloc_node", "kasprintf",
	"kmemdup", "kmemdup_array", "kmemdup_nul", "kstrdup", "kstrdup_and_replace",
	"kstrdup_const", "kstrndup", "kvasprintf", "kvasprintf_const", "kvmemdup", "kvrealloc",
	"match_strdup", "memdup_user", "memdup_user_nul", "strndup_user", "vcalloc", "vmalloc",
	"vmalloc_32", "vmalloc_32_user", "vmalloc_array", "vmalloc_huge", "vmalloc_node",
	"vmalloc_huge_node", "vmalloc_user", "vmemdup_user", "vrealloc", "vrealloc_node_align",
	"vzalloc", "vzalloc_node",
};

static enum allocator_group group_of(enum operation operation)
{
	if (operation == RELEASE || operation == RELEASE_RCU)
		return GROUP_RELEASE;
	return operation == BULK_RELEASE ? GROUP_BULK_RELEASE : GROUP_ALLOCATE;
}

void allocators_list(enum allocator_group group, struct strings *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(allocators); i++)
		if (group_of(allocators[i].operation) == group)
			strings_add(names, allocators[i].name);
}

static const struct allocator *allocator_named(const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(allocators); i++)
		if (!strcmp(allocators[i].name, function))
			return &allocators[i];
	return NULL;
}

unsigned int allocators_release_arg(const char *function)
{
	const struct allocator *allocator = allocator_named(function);

	return allocator && allocator->operation == RELEASE ? allocator->arg : 0;
}

static bool is_variant_of(const char *function, const char *name)
{
	size_t length = strlen(name);

	if (strncmp(function, name, length))
		return false;
	function += length;
	if (!strncmp(function, "_noprof", strlen("_noprof")))
		function += strlen("_noprof");
	return !*function || *function == '.';
}

static bool is_wrapper(const struct frame *frame)
{
	if (!frame->function || frame->module)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(wrappers); i++)
		if (is_variant_of(frame->function, wrappers[i]))
			return true;
	return false;
}

static bool is_softirq_loop(const struct frame *frame)
{
	return frame->function && (is_variant_of(frame->function, "handle_softirqs") ||
				   is_variant_of(frame->function, "__do_softirq"));
}

enum owner { OWNER_OTHER, OWNER_INDIRECT, OWNER_MODULE };

static enum owner owner_of(const struct stack *stack, const char *module)
{
	enum owner owner = OWNER_MODULE;

	for (size_t i = 1; i < stack->nr_frames; i++) {
		const struct frame *frame = &stack->frames[i];

		/* Whatever an interrupt landed on has no part in it. */
		if (frame->exact || is_softirq_loop(frame))
			break;
		if (frame->module && !strcmp(frame->module, module))
			return owner;
		/* An allocator further up owns this memory, or returns it and is counted. */
		if (frame->function && !frame->module && allocator_named(frame->function))
			break;
		if (!is_wrapper(frame))
			owner = OWNER_INDIRECT;
	}
	return OWNER_OTHER;
}

static const struct allocator *allocator_of(struct module_watch *watch, const struct probe *probe)
{
	const struct allocator *allocator = map_get(&watch->allocators, probe->id);

	if (allocator || probe->module)
		return allocator;
	allocator = allocator_named(probe->function);
	if (allocator)
		map_put(&watch->allocators, probe->id, (void *)allocator);
	return allocator;
}

static uint64_t argument(const struct call *call, unsigned int number)
{
	return call->args[number - 1].raw;
}

static uint64_t size_of(struct module_watch *watch, const struct call *call)
{
	const struct allocator *allocator = allocator_of(watch, call->probe);
	const uint64_t *size;

	if (allocator->operation != FROM_CACHE)
		return argument(call, allocator->arg);
	size = map_get(&watch->cache_sizes, argument(call, allocator->arg));
	return size ? *size : SIZE_UNKNOWN;
}

/* The kernel merges caches of like size, and the module's own figure is the one to show. */
static void create_cache(struct module_watch *watch, const struct call *call, enum owner owner)
{
	const struct allocator *allocator = allocator_of(watch, call->probe);
	uint64_t size = (uint32_t)argument(call, allocator->arg);

	if (owner != OWNER_OTHER)
		free(map_put(&watch->cache_sizes, call->raw, xmemdup(&size, sizeof(size))));
}

/*
 * kfree_rcu() frees seconds later and in bulk, so the request counts as the release.
 * On 6.1 its second argument is the offset of the first, unless that is NULL.
 */
static uint64_t rcu_address(const struct call *call)
{
	uint64_t head = argument(call, 1), second = argument(call, 2);

	return head && second < PAGE_BYTES ? head - second : second;
}

static void allocate(struct module_watch *watch, const struct call *call, enum owner owner)
{
	if (owner == OWNER_OTHER)
		ledger_reuse(watch->ledger, call);
	else
		ledger_allocate(watch->ledger, call, size_of(watch, call), owner == OWNER_INDIRECT);
}

void module_watch_call(struct module_watch *watch, const struct call *call)
{
	const struct allocator *allocator = allocator_of(watch, call->probe);
	enum owner owner = owner_of(call->stack, watch->module);
	bool listed = owner == OWNER_MODULE || (owner == OWNER_INDIRECT && watch->indirect);

	if (!allocator)
		return;
	watch->seen |= owner != OWNER_OTHER;
	switch (allocator->operation) {
	case REALLOCATE:
		if (call->raw)
			ledger_release(watch->ledger, call, argument(call, 1));
		allocate(watch, call, owner);
		break;
	case ALLOCATE:
	case FROM_CACHE:
		allocate(watch, call, owner);
		break;
	case CREATE_CACHE:
		create_cache(watch, call, owner);
		break;
	case BULK_ALLOCATE:
		watch->bulk_allocated += listed ? (uint32_t)call->raw : 0;
		break;
	case RELEASE:
		ledger_release(watch->ledger, call, argument(call, allocator->arg));
		break;
	case RELEASE_RCU:
		ledger_release(watch->ledger, call, rcu_address(call));
		break;
	case BULK_RELEASE:
		/* Anyone at all may release what the kernel allocated, a socket buffer say. */
		if (listed || (watch->indirect && watch->seen))
			watch->bulk_released += argument(call, allocator->arg);
		break;
	}
}

void module_watch_free(struct module_watch *watch)
{
	map_free(&watch->cache_sizes, free);
	map_free(&watch->allocators, NULL);
}
