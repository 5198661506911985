// SPDX-License-Identifier: GPL-2.0
/*
 * A function may be skipped only if its callers must check it, and if it changes nothing before its
 * first error: not even an argument, as request_firmware() and kobject_init_and_add() do. It must also
 * fail in the same way in every kernel. One that is not here still fails if an allocation inside it does.
 */
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "fallible.h"
#include "lib/util.h"

#define NAME_MOST	128
#define NOPROF		"_noprof"

#define BASIC		(IS_ALLOCATOR | IS_BASIC)
#define UNREGISTER	"*unregister* *deregister*"
#define TIMER_ENDS	"del_timer* try_to_del_timer_sync timer_delete* timer_shutdown* call_timer_fn"

const struct fallible fallibles[] = {
	/* Memory. None is failed with __GFP_NOFAIL. */
	{ "__kmalloc __kmalloc_node __kmalloc_node_track_caller __kvmalloc_node kvmalloc_node",
	  GIVES_NULL, 0, BASIC | NEEDS_SIZE, NULL },
	{ "__kmalloc_cache __kmalloc_cache_node __kmalloc_large __kmalloc_large_node", GIVES_NULL, 0, BASIC, NULL },
	{ "kmalloc_trace kmalloc_node_trace kmalloc_large kmalloc_large_node", GIVES_NULL, 0, BASIC, NULL },
	{ "kmem_cache_alloc kmem_cache_alloc_lru kmem_cache_alloc_node", GIVES_NULL, 0, BASIC, NULL },
	{ "__vmalloc_node_range __alloc_pages pcpu_alloc __alloc_percpu __alloc_percpu_gfp __alloc_skb",
	  GIVES_NULL, 0, BASIC, NULL },
	{ "dma_alloc_attrs", GIVES_NULL, 0, BASIC, NULL },
	{ "mempool_alloc", GIVES_NULL, 0, BASIC | WAITS_FOR_ROOM, NULL },
	{ "kmemdup devm_kmalloc", GIVES_NULL, 0, IS_ALLOCATOR | NEEDS_SIZE, NULL },
	{ "kstrdup kstrndup kmemdup_nul vmalloc vzalloc vmalloc_user vmalloc_node vzalloc_node __vmalloc",
	  GIVES_NULL, 0, IS_ALLOCATOR, NULL },
	{ "alloc_pages folio_alloc __get_free_pages get_free_pages get_zeroed_page alloc_pages_exact dma_pool_alloc",
	  GIVES_NULL, 0, IS_ALLOCATOR, NULL },
	{ "__netdev_alloc_skb napi_alloc_skb __napi_alloc_skb skb_copy skb_copy_expand devm_kstrdup",
	  GIVES_NULL, 0, IS_ALLOCATOR, NULL },
	{ "kmem_cache_create kmem_cache_create_usercopy __kmem_cache_create_args", GIVES_NULL, 0, MAY_PANIC, NULL },
	{ "kfree kvfree vfree kfree_sensitive free_percpu", GIVES_NOTHING, 0, FREES_FIRST, NULL },
	{ "kmem_cache_free", GIVES_NOTHING, 0, FREES_SECOND, NULL },

	/* User space */
	{ "_copy_from_user __arch_copy_from_user", GIVES_UNREAD, 0, NEEDS_SIZE, NULL },
	{ "_copy_to_user __arch_copy_to_user", GIVES_UNWRITTEN, 0, NEEDS_SIZE, NULL },
	{ "memdup_user memdup_user_nul vmemdup_user strndup_user", GIVES_ERR_PTR, ENOMEM, 0, NULL },

	/* Objects */
	{ "alloc_workqueue mempool_create mempool_create_node dma_pool_create new_inode kobject_create_and_add",
	  GIVES_NULL, 0, 0, NULL },
	{ "alloc_netdev_mqs alloc_etherdev_mqs input_allocate_device usb_alloc_urb scsi_host_alloc platform_device_alloc",
	  GIVES_NULL, 0, 0, NULL },
	{ "devm_alloc_etherdev_mqs devm_input_allocate_device dmam_alloc_attrs sk_alloc", GIVES_NULL, 0, 0, NULL },
	{ "crypto_alloc_aead crypto_alloc_ahash crypto_alloc_shash crypto_alloc_skcipher __blk_mq_alloc_disk",
	  GIVES_ERR_PTR, ENOMEM, 0, NULL },
	{ "dm_io_client_create dm_kcopyd_client_create dm_bufio_client_create __tty_alloc_driver page_pool_create",
	  GIVES_ERR_PTR, ENOMEM, 0, NULL },
	{ "blk_mq_alloc_tag_set bioset_init dm_get_device sock_create_kern", GIVES_ERRNO, ENOMEM, 0, NULL },

	/* A device's resources */
	{ "ioremap ioremap_wc ioremap_cache pci_ioremap_bar devm_ioremap __request_region", GIVES_NULL, 0, 0, NULL },
	{ "devm_ioremap_resource devm_platform_ioremap_resource clk_get devm_clk_get devm_gpiod_get",
	  GIVES_ERR_PTR, ENOMEM, 0, NULL },
	{ "pci_enable_device pci_enable_device_mem pcim_enable_device", GIVES_ERRNO, EIO, 0, NULL },
	{ "pci_request_region pci_request_regions pci_request_selected_regions pci_request_selected_regions_exclusive",
	  GIVES_ERRNO, EBUSY, 0, NULL },
	{ "pci_enable_msi pci_enable_msix_range pci_alloc_irq_vectors pci_alloc_irq_vectors_affinity",
	  GIVES_ERRNO, ENOMEM, 0, NULL },
	{ "devm_request_threaded_irq devm_add_action __devm_add_action devm_register_netdev", GIVES_ERRNO, ENOMEM, 0, NULL },

	/* What must not outlive the module */
	{ "request_threaded_irq", GIVES_ERRNO, ENOMEM, 0, "free_irq" },
	{ "kthread_create_on_node kthread_create_on_cpu", GIVES_ERR_PTR, ENOMEM, 0, "kthread_stop*" },
	{ "add_timer add_timer_on mod_timer timer_reduce", GIVES_NOTHING, 0, 0, TIMER_ENDS },
	{ "class_create __class_create", GIVES_ERR_PTR, ENOMEM, 0, "class_destroy" },
	{ "device_create device_create_with_groups", GIVES_ERR_PTR, ENOMEM, 0, "device_unregister" },
	{ "kobject_init_and_add", GIVES_NOTHING, 0, IS_KOBJECT, "kobject_put" },
	{ "cdev_add", GIVES_NOTHING, 0, 0, "cdev_del" },
	{ "device_add_disk", GIVES_ERRNO, ENOMEM, 0, "del_gendisk" },
	{ "scsi_add_host_with_dma", GIVES_ERRNO, ENOMEM, 0, "scsi_remove_host" },
	{ "i2c_add_adapter", GIVES_ERRNO, ENOMEM, 0, "i2c_del_adapter" },
	{ "inet_add_protocol inet6_add_protocol", GIVES_ERRNO, EPERM, 0, "inet*_del_protocol" },
	{ "proc_create proc_create_data proc_create_seq_private proc_create_single_data proc_create_net_data proc_mkdir",
	  GIVES_NULL, 0, 0, "proc_remove remove_proc_*" },
	{ "sysfs_create_group sysfs_create_file_ns sysfs_create_link device_create_file", GIVES_ERRNO, ENOMEM, 0, NULL },
	{ "alloc_chrdev_region register_chrdev_region __register_chrdev __register_blkdev", GIVES_ERRNO, ENOMEM, 0, NULL },
	{ "register_sysctl register_sysctl_sz register_net_sysctl register_net_sysctl_sz", GIVES_NULL, 0, 0, UNREGISTER },
	{ "ptp_clock_register platform_device_register_full hwmon_device_register_with_info",
	  GIVES_ERR_PTR, ENOMEM, 0, UNREGISTER },
	{ "register_netdev register_netdevice register_pernet_subsys register_pernet_device",
	  GIVES_ERRNO, ENOMEM, 0, UNREGISTER },
	{ "genl_register_family nf_register_net_hook nf_register_net_hooks input_register_device",
	  GIVES_ERRNO, ENOMEM, 0, UNREGISTER },
	{ "__pci_register_driver __platform_driver_register usb_register_driver", GIVES_ERRNO, ENOMEM, 0, UNREGISTER },
	{ "register_virtio_driver __register_virtio_driver", GIVES_ERRNO, ENOMEM, 0, UNREGISTER },
	{ "proto_register", GIVES_ERRNO, ENOBUFS, 0, UNREGISTER },
	{ "register_filesystem", GIVES_ERRNO, EBUSY, 0, UNREGISTER },
	{ "register_qdisc register_tcf_proto_ops dm_register_target", GIVES_ERRNO, EEXIST, 0, UNREGISTER },
	/* The rest are only paired. What these two kinds have is undone by the kernel, or is an undoing. */
	{ "devm_* " UNREGISTER, GIVES_NOTHING, 0, 0, NULL },
	{ "*register*", GIVES_NOTHING, 0, 0, UNREGISTER },
	{},
};

static bool is_among(const char *function, const char *globs)
{
	char glob[NAME_MOST];
	int length;

	for (; globs && sscanf(globs, "%127s%n", glob, &length) == 1; globs += length)
		if (!fnmatch(glob, function, 0))
			return true;
	return false;
}

const struct fallible *fallible_named(const char *function)
{
	char name[NAME_MOST];

	if (!function)
		return NULL;
	/* Since 6.10 most allocators' names end in that. */
	snprintf(name, sizeof(name), "%.*s", (int)((strstr(function, NOPROF) ?: strchr(function, '\0')) - function),
		 function);
	for (const struct fallible *row = fallibles; row->names; row++)
		if ((strstr(row->names, name) || strchr(row->names, '*')) && is_among(name, row->names))
			return row;
	return NULL;
}

bool fallible_is_undone_by(const struct fallible *row, const char *function)
{
	if (row)
		return is_among(function, row->undone_by);
	for (row = fallibles; row->names; row++)
		if (is_among(function, row->undone_by))
			return true;
	return false;
}

char *fallible_result(const struct fallible *row)
{
	if (row->gives == GIVES_UNREAD || row->gives == GIVES_UNWRITTEN)
		return xstrdup(row->gives == GIVES_UNREAD ? "unread" : "unwritten");
	return xasprintf("%d", -row->error);
}
