// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "allocators.h"

/* Since 6.10 most allocators' names end in this. The tables leave it out. */
#define SUFFIX "_noprof"

/*
 * Every kernel must have a name of each row, in both tables, or the verdict is unsure.
 *
 * A function that gets its memory from one of these needs no row: see owner.c. Only
 * the outermost of these calls is recorded, so the pages that fill a slab cache are not.
 */
static const struct allocator allocators[] = {
	{ "__kmalloc", ALLOCATOR_BYTES, 1 },
	{ "__kmalloc_node", ALLOCATOR_BYTES, 1 },
	{ "__kmalloc_node_track_caller", ALLOCATOR_BYTES, 1 },
	{ "__kmalloc_cache kmalloc_trace", ALLOCATOR_BYTES, 3 },
	{ "__kmalloc_cache_node kmalloc_node_trace", ALLOCATOR_BYTES, 4 },
	{ "__kmalloc_large kmalloc_large", ALLOCATOR_BYTES, 1 },
	{ "__kmalloc_large_node kmalloc_large_node", ALLOCATOR_BYTES, 1 },
	{ "__kvmalloc_node kvmalloc_node", ALLOCATOR_BYTES, 1 },
	{ "krealloc krealloc_node_align", ALLOCATOR_BYTES, 2 },
	{ "__vmalloc_node_range", ALLOCATOR_BYTES, 1 },
	{ "pcpu_alloc __alloc_percpu __alloc_percpu_gfp", ALLOCATOR_BYTES, 1 },
	{ "dma_alloc_attrs", ALLOCATOR_MAPPING, 2 },

	{ "__alloc_pages __alloc_frozen_pages", ALLOCATOR_PAGES, 2 },
	{ "alloc_pages_bulk __alloc_pages_bulk", ALLOCATOR_BULK_PAGES, 0 },

	{ "kmem_cache_alloc", ALLOCATOR_FROM_CACHE, 1 },
	{ "kmem_cache_alloc_lru", ALLOCATOR_FROM_CACHE, 1 },
	{ "kmem_cache_alloc_node", ALLOCATOR_FROM_CACHE, 1 },
	{ "kmem_cache_alloc_bulk", ALLOCATOR_BULK, 1 },
	{ "__kmem_cache_create_args kmem_cache_create_usercopy", ALLOCATOR_NEW_CACHE, 2 },

	/* Every kind of ioremap() takes its addresses from one of the first row. */
	{ "get_vm_area_caller __get_vm_area_caller", ALLOCATOR_MAPPING, 1 },
	{ "vmap", ALLOCATOR_PAGE_MAPPING, 2 },
	{ "vm_map_ram", ALLOCATOR_PAGE_MAPPING, 2 },

	/* What these give may have been allocated earlier, or by another task. */
	{ "__alloc_skb", ALLOCATOR_OBJECT, 0 },
	{ "napi_alloc_skb __napi_alloc_skb", ALLOCATOR_OBJECT, 0 },
	{ "napi_build_skb", ALLOCATOR_OBJECT, 0 },
	{ "skb_clone", ALLOCATOR_OBJECT, 0 },
	{ "mempool_alloc", ALLOCATOR_OBJECT, 0 },
	{ "dma_pool_alloc", ALLOCATOR_OBJECT, 0 },
	{ "__kthread_create_on_node kthread_create_on_node", ALLOCATOR_OBJECT, 0 },
};

/* The module hears of slab, page and per-CPU memory from tracepoints. These are the rest. */
static const struct release {
	const char *names;
	unsigned int arg;
} releases[] = {
	{ "vfree", 1 },
	{ "vfree_atomic", 1 },
	{ "vunmap", 1 },
	{ "remove_vm_area", 1 },
	{ "vm_unmap_ram", 1 },
	{ "dma_free_attrs", 3 },
	/* The module knows where these two have their addresses. */
	{ "kmem_cache_free_bulk", 1 },
	{ "kvfree_call_rcu", 1 },

	/* These keep the memory for another user, or free it later or by another address. */
	{ "kmem_cache_destroy", 1 },
	{ "mempool_free", 1 },
	{ "dma_pool_free", 2 },
	{ "__kfree_skb kfree_skbmem", 1 },
	{ "__napi_kfree_skb __kfree_skb_defer napi_skb_cache_put", 1 },
	{ "skb_attempt_defer_free", 1 },

	/* A packet that was handed to the network stack can wait in a socket for ever. */
	{ "netif_rx", 1 },
	{ "__netif_rx", 1 },
	{ "netif_receive_skb", 1 },
	{ "napi_gro_receive gro_receive_skb", 2 },
	{ "__dev_queue_xmit", 1 },
	{ "sock_queue_rcv_skb_reason", 2 },
	{ "netlink_unicast", 2 },
	{ "netlink_broadcast netlink_broadcast_filtered", 2 },
};

/* Gives the name after the first of @names, or "". */
static const char *next_name(const char *names)
{
	names += strcspn(names, " ");
	return *names ? names + 1 : names;
}

static void add_patterns(struct strings *patterns, const char *names, const char *suffix)
{
	for (const char *name = names; *name; name = next_name(name)) {
		size_t length = strcspn(name, " ");
		char *pattern = xasprintf("vmlinux:%.*s%s", (int)length, name, suffix);

		strings_add(patterns, pattern);
		free(pattern);
	}
}

void allocators_list(struct strings *patterns)
{
	for (size_t i = 0; i < ARRAY_SIZE(allocators); i++) {
		add_patterns(patterns, allocators[i].names, "");
		add_patterns(patterns, allocators[i].names, SUFFIX);
	}
}

void allocators_list_releases(unsigned int arg, struct strings *patterns)
{
	for (size_t i = 0; i < ARRAY_SIZE(releases); i++)
		if (releases[i].arg == arg)
			add_patterns(patterns, releases[i].names, "");
}

static bool is_among(const char *function, const char *names)
{
	for (const char *name = names; *name; name = next_name(name)) {
		size_t length = strcspn(name, " ");
		const char *rest;

		if (strncmp(function, name, length))
			continue;
		rest = function + length;
		if (!strncmp(rest, SUFFIX, strlen(SUFFIX)))
			rest += strlen(SUFFIX);
		if (!*rest || *rest == '.')
			return true;
	}
	return false;
}

static void add_if_missing(const char *names, const struct strings *probed, struct strings *missing)
{
	char *first;

	for (size_t i = 0; i < probed->count; i++)
		if (is_among(probed->items[i], names))
			return;
	first = xstrndup(names, strcspn(names, " "));
	strings_add(missing, first);
	free(first);
}

void allocators_missing(const struct strings *probed, struct strings *missing)
{
	for (size_t i = 0; i < ARRAY_SIZE(allocators); i++)
		add_if_missing(allocators[i].names, probed, missing);
}

void allocators_missing_releases(const struct strings *probed, struct strings *missing)
{
	for (size_t i = 0; i < ARRAY_SIZE(releases); i++)
		add_if_missing(releases[i].names, probed, missing);
}

const struct allocator *allocator_named(const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(allocators); i++)
		if (is_among(function, allocators[i].names))
			return &allocators[i];
	return NULL;
}

unsigned int allocators_release_arg(const char *function)
{
	if (!strcmp(function, "kmem_cache_free"))
		return 2;
	for (size_t i = 0; i < ARRAY_SIZE(releases); i++)
		if (is_among(function, releases[i].names))
			return releases[i].arg;
	return 0;
}
