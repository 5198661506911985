/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the kernel's own string literals from what a user or a device has given it. */
#ifndef _KS_CONSTANT_H
#define _KS_CONSTANT_H

#include <linux/pgtable.h>

/*
 * The bounds of .rodata are not exported, so ask the page tables whether @addr, which has just
 * been read, may be written. After a boot with rodata=off nothing counts as constant.
 * Inside the guard.
 */
static inline bool ks_is_constant(unsigned long addr)
{
#ifdef CONFIG_X86_64
	unsigned int level;
	pte_t *entry = addr >= __START_KERNEL_map ? lookup_address(addr, &level) : NULL;

	return entry && !(pte_flags(ptep_get(entry)) & _PAGE_RW);
#else
	u64 saved, result;

	if (addr < MODULES_VADDR)
		return false;
	/* The register may hold a result that a KVM guest, or interrupted code, has yet to read. */
	saved = read_sysreg_par();
	asm volatile("at s1e1w, %0" : : "r" (addr));
	isb();
	result = read_sysreg_par();
	write_sysreg(saved, par_el1);
	return result & SYS_PAR_EL1_F;
#endif
}

#endif /* _KS_CONSTANT_H */
