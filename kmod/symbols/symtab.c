// SPDX-License-Identifier: GPL-2.0
/* All but ks_symtab_find() runs under ks_config_lock. */

#include <linux/glob.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "symtab.h"

static LIST_HEAD(symtabs);
static size_t total_bytes;

/**
 * ks_module_symbol_next() - step through the symbols of a module's text
 * @mod: the module
 * @init: its init text, whose symbols are freed with it; or else its core text
 * @pos: 0 at first
 * @symbol: the result, but for its size. The name is the module's.
 *
 * Context: under ks_config_lock, before the module notifier has seen that text go.
 * Return: false at the end.
 */
bool ks_module_symbol_next(const struct module *mod, bool init, unsigned int *pos,
			   struct ks_symbol *symbol)
{
	const struct mod_kallsyms *table = init ? rcu_dereference_raw(mod->kallsyms) :
						  &mod->core_kallsyms;
	struct ks_range text = ks_compat_module_text(mod, init);

	while (++*pos < table->num_symtab) {
		const Elf_Sym *sym = &table->symtab[*pos];
		const char *name = table->strtab + sym->st_name;

		if (sym->st_shndx == SHN_UNDEF || !ks_range_has(&text, sym->st_value))
			continue;
		/* Section symbols, local labels and arm64's mapping symbols. */
		if (!*name || *name == '$' || str_has_prefix(name, ".L"))
			continue;

		*symbol = (struct ks_symbol){ name, sym->st_value };
		return true;
	}
	return false;
}

/* Of several names for one address the module's first comes first, as in kallsyms. */
static int compare_entries(const void *left, const void *right)
{
	const struct ks_symtab_entry *a = left, *b = right;

	if (a->offset != b->offset)
		return a->offset < b->offset ? -1 : 1;
	return a->name < b->name ? -1 : 1;
}

static struct ks_symtab *copy_symbols(const struct module *mod, bool init)
{
	struct ks_range text = ks_compat_module_text(mod, init);
	size_t names = 0, end;
	struct ks_symtab *symtab;
	struct ks_symbol symbol;
	unsigned int pos, nr = 0;

	for (pos = 0; ks_module_symbol_next(mod, init, &pos, &symbol); nr++)
		names += strlen(symbol.name) + 1;

	end = struct_size(symtab, entries, nr);
	symtab = kvzalloc(end + names, GFP_KERNEL | __GFP_NOWARN);
	if (!symtab)
		return NULL;

	symtab->bytes = end + names;
	symtab->text_size = text.size;
	strscpy(symtab->module, mod->name, sizeof(symtab->module));
	for (pos = 0; ks_module_symbol_next(mod, init, &pos, &symbol);) {
		size_t size = strlen(symbol.name) + 1;

		symtab->entries[symtab->nr++] = (struct ks_symtab_entry){
			symbol.addr - text.start, end
		};
		memcpy((char *)symtab + end, symbol.name, size);
		end += size;
	}

	sort(symtab->entries, nr, sizeof(*symtab->entries), compare_entries, NULL);
	return symtab;
}

struct ks_symtab *ks_symtab_get(const struct module *mod, bool init)
{
	const size_t skip = offsetof(struct ks_symtab, module);
	struct ks_symtab *copy = copy_symbols(mod, init), *old;

	if (!copy)
		return NULL;

	list_for_each_entry(old, &symtabs, node) {
		if (old->bytes == copy->bytes &&
		    !memcmp((char *)old + skip, (char *)copy + skip, copy->bytes - skip)) {
			kvfree(copy);
			old->users++;
			return old;
		}
	}

	copy->users = 1;
	list_add(&copy->node, &symtabs);
	total_bytes += copy->bytes;
	return copy;
}

void ks_symtab_put(struct ks_symtab *symtab)
{
	if (--symtab->users)
		return;

	list_del(&symtab->node);
	total_bytes -= symtab->bytes;
	kvfree_rcu(symtab, rcu);
}

size_t ks_symtab_total_bytes(void)
{
	return total_bytes;
}

/**
 * ks_symtab_remembers() - did text that has gone have a symbol that matches?
 * @module: its module's name
 * @glob: a name or a glob
 *
 * Context: under ks_config_lock.
 * Return: true if so.
 */
bool ks_symtab_remembers(const char *module, const char *glob)
{
	const struct ks_symtab *symtab;

	list_for_each_entry(symtab, &symtabs, node) {
		if (strcmp(symtab->module, module))
			continue;
		for (u32 i = 0; i < symtab->nr; i++)
			if (glob_match(glob, (const char *)symtab + symtab->entries[i].name))
				return true;
	}
	return false;
}

/* Finds the symbol around @addr, in text that began at @start. Any context. */
bool ks_symtab_find(const struct ks_symtab *symtab, unsigned long start, unsigned long addr,
		    struct ks_symbol *symbol)
{
	const struct ks_symtab_entry *entries = symtab->entries;
	u32 next = 0, high = symtab->nr, found;

	while (next < high) {
		u32 middle = next + (high - next) / 2;

		if (entries[middle].offset <= addr - start)
			next = middle + 1;
		else
			high = middle;
	}
	if (!next)
		return false;

	found = next - 1;
	while (found && entries[found - 1].offset == entries[found].offset)
		found--;

	symbol->name = (const char *)symtab + entries[found].name;
	symbol->addr = start + entries[found].offset;
	symbol->size = (next < symtab->nr ? entries[next].offset : symtab->text_size) -
		       entries[found].offset;
	return true;
}
