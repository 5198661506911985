/* SPDX-License-Identifier: GPL-2.0 */
/* The general registers, by their DWARF numbers. */
#ifndef _KS_REGISTERS_H
#define _KS_REGISTERS_H

#include <linux/ptrace.h>
#include <linux/string.h>

#ifdef CONFIG_X86_64
#define KS_NR_REGS	16

static inline void ks_registers_save(__u64 *to, const struct pt_regs *regs)
{
	const unsigned long in_dwarf_order[KS_NR_REGS] = {
		regs->ax, regs->dx, regs->cx, regs->bx, regs->si, regs->di, regs->bp, regs->sp,
		regs->r8, regs->r9, regs->r10, regs->r11, regs->r12, regs->r13, regs->r14, regs->r15,
	};

	memcpy(to, in_dwarf_order, sizeof(in_dwarf_order));
}
#else
#define KS_NR_REGS	32

static inline void ks_registers_save(__u64 *to, const struct pt_regs *regs)
{
	memcpy(to, regs->regs, sizeof(regs->regs));
	to[KS_NR_REGS - 1] = regs->sp;
}
#endif

#endif /* _KS_REGISTERS_H */
