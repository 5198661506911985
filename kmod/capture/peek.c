// SPDX-License-Identifier: GPL-2.0

#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/syscall.h>

#include "peek.h"

/* A short string should not cost a long copy. It divides a page, so no chunk spans two. */
#define CHUNK	64

/*
 * Nothing marks a pointer as __user at run time. A process that passes a kernel
 * address to a system call gets EFAULT, but the functions on the way have the
 * address as an argument, perhaps with an offset added.
 */
static bool is_from_user(unsigned long addr)
{
	unsigned long args[6];

	if (current->flags & PF_KTHREAD)
		return false;

	syscall_get_arguments(current, task_pt_regs(current), args);
	for (size_t i = 0; i < ARRAY_SIZE(args); i++)
		if (addr - args[i] < PAGE_SIZE)
			return true;
	return false;
}

/* vmalloc(), modules and ioremap() share this space, so only the page behind it tells. */
static bool mapping_is_ram(const void *addr)
{
	struct page *page = vmalloc_to_page(addr);

	if (!page || !pfn_valid(page_to_pfn(page)))
		return false;

	/* A hole in RAM has reserved pages. So has the kernel's image, which arm64 maps here. */
	return !PageReserved(page) ||
	       (IS_ENABLED(CONFIG_ARM64) && virt_addr_valid(page_to_virt(page)));
}

/* Slabs and large objects of kmalloc() may have no reference count. */
static bool is_allocated(struct page *page)
{
	return page_ref_count(page) || PageCompound(page) || PageSlab(page);
}

/*
 * The linear map has memory that a confidential guest has not accepted yet, and a read of it
 * is fatal. The kernel's test for that takes a lock, and its flag is cleared before the memory
 * is accepted. But such memory is only ever a whole free block of the largest order, so any
 * allocated page in the block proves it accepted. Only the first page of an allocation need
 * show as allocated, and that is at a multiple of its size.
 */
static bool block_is_in_use(unsigned long pfn)
{
	for (; !is_allocated(pfn_to_page(pfn)); pfn &= pfn - 1)
		if (IS_ALIGNED(pfn, MAX_ORDER_NR_PAGES))
			return false;
	return true;
}

/* A page that is offline may belong to the hypervisor, and a poisoned one raises a machine check. */
static bool linear_page_is_ram(unsigned long pfn)
{
	struct page *page = pfn_to_page(pfn);

	return online_section_nr(pfn_to_section_nr(pfn)) && !is_zone_device_page(page) &&
	       !PageOffline(page) && !PageHWPoison(page) && block_is_in_use(pfn);
}

/* Reading a device's register can change its state, or hang the machine. */
static bool is_ram(unsigned long addr)
{
	const void *ptr = (const void *)addr;

	/* The linear map has devices too: in ZONE_DEVICE, and in a PC's first megabyte. */
	if (virt_addr_valid(ptr))
		return linear_page_is_ram(PHYS_PFN(__pa(ptr))) &&
		       !(IS_ENABLED(CONFIG_X86) && __pa(ptr) < SZ_1M);

	if (is_vmalloc_addr(ptr) || (addr >= MODULES_VADDR && addr < MODULES_END))
		return mapping_is_ram(ptr);

	/* Of the rest, such as the fixmap with the APIC in it, only struct pages are read. */
	return IS_ENABLED(CONFIG_SPARSEMEM_VMEMMAP) && pfn_valid(page_to_pfn((struct page *)ptr));
}

/**
 * ks_peek_user() - copy from the current process, without faulting pages in
 * @dst: where to; undefined after a failure
 * @addr: a user address
 * @len: bytes
 *
 * Context: Any. In an interrupt it fails: the address is not the interrupted process's.
 * Return: 0 or -EFAULT.
 */
int ks_peek_user(void *dst, unsigned long addr, size_t len)
{
	if (!in_task() || copy_from_user_nofault(dst, (const void __user *)addr, len))
		return -EFAULT;
	return 0;
}

/**
 * ks_peek() - copy from user or kernel memory, whichever the address is in
 * @dst: where to; undefined after a failure
 * @addr: any value
 * @len: bytes, from 1 to PAGE_SIZE
 *
 * Kernel memory is refused unless it is RAM that is in use, and if it starts within a page
 * after an argument of the current system call.
 *
 * Context: Any.
 * Return: 0 or -EFAULT.
 */
int ks_peek(void *dst, unsigned long addr, size_t len)
{
	if (addr < TASK_SIZE_MAX)
		return ks_peek_user(dst, addr, len);

	if (is_from_user(addr) || !is_ram(addr))
		return -EFAULT;
	if (offset_in_page(addr) + len > PAGE_SIZE && !is_ram(addr + len - 1))
		return -EFAULT;
	return copy_from_kernel_nofault(dst, (const void *)addr, len) ? -EFAULT : 0;
}

/**
 * ks_peek_string() - copy a string
 * @dst: where to; all of it may be written, and no NUL is promised
 * @addr: any value
 * @room: the size of @dst
 * @user: read as ks_peek_user() does, and not as ks_peek()
 *
 * Context: Any.
 * Return: its length, @room if it has not ended by then, or -EFAULT.
 */
int ks_peek_string(char *dst, unsigned long addr, size_t room, bool user)
{
	size_t len = 0;

	while (len < room) {
		size_t chunk = min_t(size_t, CHUNK - (addr + len) % CHUNK, room - len);
		const char *nul;

		if (user ? ks_peek_user(dst + len, addr + len, chunk) :
			   ks_peek(dst + len, addr + len, chunk))
			return -EFAULT;
		nul = memchr(dst + len, '\0', chunk);
		if (nul)
			return nul - dst;
		len += chunk;
	}
	return len;
}

/**
 * ks_is_user_pointer() - tell whether a pointer is known to be the current process's choice
 * @addr: any value
 *
 * Context: Any.
 * Return: true if nothing that it leads to may be read as kernel memory.
 */
bool ks_is_user_pointer(unsigned long addr)
{
	return addr < TASK_SIZE_MAX || is_from_user(addr);
}
