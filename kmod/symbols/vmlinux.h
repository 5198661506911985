/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of the kernel proper. Read-only between init and exit, so for any context. */
#ifndef _KS_VMLINUX_H
#define _KS_VMLINUX_H

#include "lib/compat.h"
#include "names.h"
#include "symtab.h"

extern struct ks_range ks_vmlinux_text;

static inline bool ks_vmlinux_has(unsigned long addr)
{
	return ks_range_has(&ks_vmlinux_text, addr);
}

int ks_vmlinux_init(void);
void ks_vmlinux_exit(void);
bool ks_vmlinux_next(const char *function, unsigned int *pos, struct ks_symbol *symbol);
const char *ks_vmlinux_at(unsigned long addr);
struct ks_range ks_vmlinux_find(const char *function);

#endif /* _KS_VMLINUX_H */
