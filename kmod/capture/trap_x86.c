// SPDX-License-Identifier: GPL-2.0

#include <linux/hardirq.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/text-patching.h>

#include "lib/compat.h"
#include "trap.h"

static_assert(KS_PATCH_SIZE == JMP32_INSN_SIZE);

/**
 * ks_trap_context() - give the context of the code that has hit a breakpoint
 *
 * Context: a kprobe's handler. That counts as an NMI, which is also a hard interrupt.
 * Return: the context without that.
 */
enum ks_context ks_trap_context(void)
{
	if (nmi_count() > NMI_OFFSET)
		return KS_CONTEXT_NMI;
	if (hardirq_count() > HARDIRQ_OFFSET)
		return KS_CONTEXT_HARDIRQ;
	return in_serving_softirq() ? KS_CONTEXT_SOFTIRQ : KS_CONTEXT_TASK;
}

/**
 * ks_trap_changes() - tell whether a handler sees other memory than the probed instruction does
 * @addr: where the memory starts
 * @size: its length
 *
 * Context: a kprobe's handler.
 * Return: true for the preemption count, which the breakpoint has raised.
 */
bool ks_trap_changes(unsigned long addr, size_t size)
{
	unsigned long count = (unsigned long)raw_cpu_ptr(&KS_PREEMPT_COUNT);

	return addr < count + sizeof(KS_PREEMPT_COUNT) && count < addr + size;
}

/**
 * ks_trap_prepare_function() - make it safe to register a kprobe inside a function
 * @end: where its symbol ends
 *
 * register_kprobe() decodes up to the end of the symbol, to see whether it could
 * optimize the probe. A module's last symbol ends with its page. In 6.12 the rest of that
 * page is zeroes, which decode in pairs, so an odd one at the end makes the kernel read the
 * unmapped page that follows, and oops. An int3 as the last byte ends the decoding either
 * way. It is put there if that byte is sure to be padding.
 *
 * Context: process context, while the function cannot be freed.
 * Return: 0, -EFAULT or -ENOMEM.
 */
int ks_trap_prepare_function(unsigned long end)
{
	u8 bytes[MAX_INSN_SIZE], *alias;
	struct page *page;

	if (!copy_from_kernel_nofault(bytes, (void *)end, sizeof(bytes)))
		return 0;
	if (copy_from_kernel_nofault(bytes, (void *)end - sizeof(bytes), sizeof(bytes)))
		return -EFAULT;
	if (bytes[sizeof(bytes) - 1])
		return 0;
	if (memchr_inv(bytes, 0, sizeof(bytes)) || !PAGE_ALIGNED(end) || end <= MODULES_VADDR)
		return -EFAULT;

	page = vmalloc_to_page((void *)end - 1);
	alias = page ? vmap(&page, 1, VM_MAP, PAGE_KERNEL) : NULL;
	if (!alias)
		return -ENOMEM;
	alias[PAGE_SIZE - 1] = INT3_INSN_OPCODE;
	vunmap(alias);
	/* Or a TLB could go on holding a way to write to the text. */
	vm_unmap_aliases();
	return 0;
}
