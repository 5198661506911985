/* SPDX-License-Identifier: GPL-2.0 */
/* A symbol's name in its parts, from kallsyms. */
#ifndef _KS_NAMES_H
#define _KS_NAMES_H

#include <linux/kallsyms.h>

struct ks_name {
	const char *function;
	const char *module;	/* NULL in the kernel proper */
	u32 offset;
	u32 size;
	char storage[KSYM_SYMBOL_LEN];
};

bool ks_name_now(struct ks_name *name, unsigned long addr);

#endif /* _KS_NAMES_H */
