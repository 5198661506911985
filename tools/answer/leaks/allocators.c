// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "allocators.h"

/* Since 6.10 most allocators' names end in this. The tables leave it out. */
#define SUFFIX "_noprof"

/*
 * Only the outermost of these calls is recorded. So a constructor's object is one
 * allocation, and the caches that the kernel fills while making it are none.
 */
static const struct allocator allocators[] = {
	{ "__kmalloc", ALLOCATOR_BYTES, 1 },
	{ "__kmalloc_node", ALLOCATOR_BYTES, 1 },
	{ "__kmalloc_node_track_caller", ALLOCATOR_BYTES, 1 },
	{ "kmalloc_trace", ALLOCATOR_BYTES, 3 },
	{ "__kmalloc_cache", ALLOCATOR_BYTES, 3 },
	{ "kmalloc_node_trace", ALLOCATOR_BYTES, 4 },
	{ "__kmalloc_cache_node", ALLOCATOR_BYTES, 4 },
	{ "kmalloc_large", ALLOCATOR_BYTES, 1 },
	{ "__kmalloc_large", ALLOCATOR_BYTES, 1 },
	{ "kmalloc_large_node", ALLOCATOR_BYTES, 1 },
	{ "__kmalloc_large_node", ALLOCATOR_BYTES, 1 },
	{ "kvmalloc_node", ALLOCATOR_BYTES, 1 },
	{ "__kvmalloc_node", ALLOCATOR_BYTES, 1 },
	{ "krealloc", ALLOCATOR_BYTES, 2 },
	{ "krealloc_node_align", ALLOCATOR_BYTES, 2 },
	{ "__vmalloc_node_range", ALLOCATOR_BYTES, 1 },
	{ "pcpu_alloc", ALLOCATOR_BYTES, 1 },
	{ "__alloc_percpu", ALLOCATOR_BYTES, 1 },
	{ "__alloc_percpu_gfp", ALLOCATOR_BYTES, 1 },
	{ "dma_alloc_attrs", ALLOCATOR_BYTES, 2 },
	{ "dma_alloc_pages", ALLOCATOR_BYTES, 2 },

	{ "__alloc_pages", ALLOCATOR_PAGES, 2 },
	{ "alloc_pages", ALLOCATOR_PAGES, 2 },
	{ "__folio_alloc", ALLOCATOR_PAGES, 2 },
	{ "folio_alloc", ALLOCATOR_PAGES, 2 },
	{ "__alloc_pages_bulk", ALLOCATOR_BULK_PAGES, 0 },
	{ "alloc_pages_bulk", ALLOCATOR_BULK_PAGES, 0 },

	{ "kmem_cache_alloc", ALLOCATOR_FROM_CACHE, 1 },
	{ "kmem_cache_alloc_lru", ALLOCATOR_FROM_CACHE, 1 },
	{ "kmem_cache_alloc_node", ALLOCATOR_FROM_CACHE, 1 },
	{ "kmem_cache_alloc_bulk", ALLOCATOR_BULK, 1 },
	{ "kmem_cache_create_usercopy", ALLOCATOR_NEW_CACHE, 2 },
	{ "__kmem_cache_create_args", ALLOCATOR_NEW_CACHE, 2 },

	/* Each returns the start of a slab object, or has its destructor among the releases. */
	{ "__alloc_skb", ALLOCATOR_OBJECT, 0 },
	{ "__netdev_alloc_skb", ALLOCATOR_OBJECT, 0 },
	{ "__napi_alloc_skb", ALLOCATOR_OBJECT, 0 },
	{ "napi_alloc_skb", ALLOCATOR_OBJECT, 0 },
	{ "build_skb", ALLOCATOR_OBJECT, 0 },
	{ "napi_build_skb", ALLOCATOR_OBJECT, 0 },
	{ "skb_clone", ALLOCATOR_OBJECT, 0 },
	{ "skb_copy", ALLOCATOR_OBJECT, 0 },
	{ "skb_copy_expand", ALLOCATOR_OBJECT, 0 },
	{ "alloc_netdev_mqs", ALLOCATOR_OBJECT, 0 },
	{ "cdev_alloc", ALLOCATOR_OBJECT, 0 },
	{ "alloc_workqueue", ALLOCATOR_OBJECT, 0 },
	{ "kthread_create_on_node", ALLOCATOR_OBJECT, 0 },
	{ "device_create", ALLOCATOR_OBJECT, 0 },
	{ "device_create_with_groups", ALLOCATOR_OBJECT, 0 },
	{ "__root_device_register", ALLOCATOR_OBJECT, 0 },
	{ "platform_device_alloc", ALLOCATOR_OBJECT, 0 },
	{ "platform_device_register_full", ALLOCATOR_OBJECT, 0 },
	{ "input_allocate_device", ALLOCATOR_OBJECT, 0 },
	{ "__class_create", ALLOCATOR_OBJECT, 0 },
	{ "class_create", ALLOCATOR_OBJECT, 0 },
	{ "__blk_alloc_disk", ALLOCATOR_OBJECT, 0 },
	{ "__blk_mq_alloc_disk", ALLOCATOR_OBJECT, 0 },
	{ "proc_create_data", ALLOCATOR_OBJECT, 0 },
	{ "proc_create_seq_private", ALLOCATOR_OBJECT, 0 },
	{ "proc_create_single_data", ALLOCATOR_OBJECT, 0 },
	{ "proc_create", ALLOCATOR_OBJECT, 0 },
	{ "proc_mkdir", ALLOCATOR_OBJECT, 0 },
	{ "debugfs_create_dir", ALLOCATOR_OBJECT, 0 },
	{ "debugfs_create_file", ALLOCATOR_OBJECT, 0 },
	{ "crypto_alloc_tfm_node", ALLOCATOR_OBJECT, 0 },
	{ "mempool_create", ALLOCATOR_OBJECT, 0 },
	{ "mempool_create_node", ALLOCATOR_OBJECT, 0 },
	{ "mempool_alloc", ALLOCATOR_OBJECT, 0 },
	{ "dma_pool_create", ALLOCATOR_OBJECT, 0 },
	{ "dma_pool_alloc", ALLOCATOR_OBJECT, 0 },
};

/* The module hears of slab, page and per-CPU memory from tracepoints. These are the rest. */
static const struct release {
	const char *name;
	unsigned int arg;
} releases[] = {
	{ "vfree", 1 },
	{ "vfree_atomic", 1 },
	{ "dma_free_attrs", 3 },
	/* The module knows where these two have their addresses. */
	{ "kmem_cache_free_bulk", 1 },
	{ "kvfree_call_rcu", 1 },

	/* These keep the memory for another user, or free it later or by another address. */
	{ "kmem_cache_destroy", 1 },
	{ "destroy_workqueue", 1 },
	{ "free_netdev", 1 },
	{ "mempool_free", 1 },
	{ "dma_pool_free", 2 },
	{ "__kfree_skb", 1 },
	{ "kfree_skbmem", 1 },
	{ "napi_skb_cache_put", 1 },
	{ "__kfree_skb_defer", 1 },
	{ "__napi_kfree_skb", 1 },
	{ "skb_attempt_defer_free", 1 },

	/* A packet that was handed to the network stack can wait in a socket for ever. */
	{ "netif_rx", 1 },
	{ "__netif_rx", 1 },
	{ "netif_receive_skb", 1 },
	{ "napi_gro_receive", 2 },
	{ "__dev_queue_xmit", 1 },
	{ "sock_queue_rcv_skb_reason", 2 },
	{ "netlink_unicast", 2 },
	{ "netlink_broadcast", 2 },
	{ "netlink_broadcast_filtered", 2 },
};

static const char *const wrappers[] = {
	"__vcalloc", "__vmalloc", "__vmalloc_array", "__vmalloc_node", "bitmap_alloc",
	"bitmap_alloc_node", "bitmap_zalloc", "bitmap_zalloc_node", "kasprintf", "kmemdup",
	"kmemdup_array", "kmemdup_nul", "kstrdup", "kstrdup_and_replace", "kstrdup_const",
	"kstrndup", "kvasprintf", "kvasprintf_const", "kvmemdup", "kvrealloc",
	"kvrealloc_node_align", "match_strdup", "memdup_user", "memdup_user_nul", "strndup_user",
	"vcalloc", "vmalloc", "vmalloc_32", "vmalloc_32_user", "vmalloc_array", "vmalloc_huge",
	"vmalloc_node", "vmalloc_huge_node", "vmalloc_user", "vmemdup_user", "vrealloc",
	"vrealloc_node_align", "vzalloc", "vzalloc_node",

	"__get_free_pages", "get_free_pages", "get_zeroed_page", "alloc_pages_exact",
	"alloc_pages_exact_nid", "__percpu_counter_init", "__percpu_counter_init_many",

	"kmem_cache_create", "alloc_etherdev_mqs", "alloc_skb_with_frags", "sock_alloc_send_pskb",
	"sock_wmalloc", "kthread_create_on_cpu", "crypto_alloc_aead", "crypto_alloc_ahash",
	"crypto_alloc_shash", "crypto_alloc_skcipher",

	/* Constructors in lib/, which has no ftrace sites. */
	"kobject_create", "kobject_create_and_add", "kset_create", "kset_create_and_add",
};

static void add_pattern(struct strings *patterns, const char *name, const char *suffix)
{
	char *pattern = xasprintf("vmlinux:%s%s", name, suffix);

	strings_add(patterns, pattern);
	free(pattern);
}

void allocators_list(struct strings *patterns)
{
	for (size_t i = 0; i < ARRAY_SIZE(allocators); i++) {
		add_pattern(patterns, allocators[i].name, "");
		add_pattern(patterns, allocators[i].name, SUFFIX);
	}
}

void allocators_list_releases(unsigned int arg, struct strings *patterns)
{
	for (size_t i = 0; i < ARRAY_SIZE(releases); i++)
		if (releases[i].arg == arg)
			add_pattern(patterns, releases[i].name, "");
}

static bool is_variant_of(const char *function, const char *name)
{
	size_t length = strlen(name);

	if (strncmp(function, name, length))
		return false;
	function += length;
	if (!strncmp(function, SUFFIX, strlen(SUFFIX)))
		function += strlen(SUFFIX);
	return !*function || *function == '.';
}

const struct allocator *allocator_named(const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(allocators); i++)
		if (is_variant_of(function, allocators[i].name))
			return &allocators[i];
	return NULL;
}

bool allocators_is_wrapper(const struct frame *frame)
{
	if (!frame->function || frame->module)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(wrappers); i++)
		if (is_variant_of(frame->function, wrappers[i]))
			return true;
	return false;
}

unsigned int allocators_release_arg(const char *function)
{
	if (!strcmp(function, "kmem_cache_free"))
		return 2;
	for (size_t i = 0; i < ARRAY_SIZE(releases); i++)
		if (!strcmp(releases[i].name, function))
			return releases[i].arg;
	return 0;
}
