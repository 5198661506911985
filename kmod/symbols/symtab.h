/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols of a module's text: read from the module, or copied to outlive it. */
#ifndef _KS_SYMTAB_H
#define _KS_SYMTAB_H

#include "lib/compat.h"

/* A copy. Offsets are from the start of the text, so reloads can share one. */
struct ks_symtab {
	struct list_head node;
	struct rcu_head rcu;
	unsigned int users;
	size_t bytes;

	/* From here to the end is what is compared. */
	char module[MODULE_NAME_LEN];
	u32 text_size;
	u32 nr;
	struct ks_symtab_entry {
		u32 offset;
		u32 name;	/* from the start of this struct */
	} entries[];
};

struct ks_symbol {
	const char *name;
	unsigned long addr;
	unsigned long size;	/* from ks_symtab_find() only */
};

bool ks_module_symbol_next(const struct module *mod, bool init, unsigned int *pos,
			   struct ks_symbol *symbol);

struct ks_symtab *ks_symtab_get(const struct module *mod, bool init);
void ks_symtab_put(struct ks_symtab *symtab);
size_t ks_symtab_total_bytes(void);
bool ks_symtab_remembers(const char *module, const char *glob);
bool ks_symtab_find(const struct ks_symtab *symtab, unsigned long start, unsigned long addr,
		    struct ks_symbol *symbol);

#endif /* _KS_SYMTAB_H */
