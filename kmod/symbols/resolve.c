// SPDX-License-Identifier: GPL-2.0

#include <linux/init.h>

#include "history.h"
#include "resolve.h"
#include "symtab.h"
#include "vmlinux.h"

static bool name_in_freed_text(struct ks_name *name, const struct ks_freed_text *freed,
			       unsigned long addr)
{
	struct ks_symbol symbol;

	if (!ks_symtab_find(freed->symtab, freed->text.start, addr, &symbol))
		return false;

	strscpy(name->storage, symbol.name, KSYM_NAME_LEN);
	strscpy(name->storage + KSYM_NAME_LEN, freed->symtab->module, MODULE_NAME_LEN);
	name->function = name->storage;
	name->module = name->storage + KSYM_NAME_LEN;
	name->offset = addr - symbol.addr;
	name->size = symbol.size;
	return true;
}

static bool name_then(struct ks_name *name, unsigned long addr, u64 generation)
{
	const struct ks_freed_text *freed = ks_history_find_freed(addr, generation);

	if (freed)
		return name_in_freed_text(name, freed, addr);

	/*
	 * Anything else that kallsyms names is generated code: BPF, ftrace's trampolines,
	 * kprobes' slots. Nobody is told when that is freed, so its name now proves nothing.
	 */
	return ks_history_is_loaded(addr, generation) && ks_name_now(name, addr);
}

/*
 * The kernel's init text lies between its text and its .bss, where reset_devices is.
 * It is freed, but its addresses are never used again, and idle tasks keep frames in it.
 */
static bool in_kernel_image(unsigned long addr)
{
	return addr >= ks_vmlinux_text.start && addr < (unsigned long)&reset_devices;
}

/**
 * ks_resolve() - name an address as of a generation
 * @name: the result, which holds its own copy of the strings
 * @addr: an address in text
 * @generation: ks_history_generation() when @addr was in use
 *
 * Context: Any. It takes no lock.
 * Return: false if the name cannot be known.
 */
bool ks_resolve(struct ks_name *name, unsigned long addr, u64 generation)
{
	bool known;
	u64 now;

	if (in_kernel_image(addr))
		return ks_name_now(name, addr);

	rcu_read_lock_sched_notrace();
	do {
		now = ks_history_generation();
		known = name_then(name, addr, generation);
		/* If the text went meanwhile, the generation has changed by now. */
		smp_rmb();
	} while (now != ks_history_generation());
	rcu_read_unlock_sched_notrace();
	return known;
}
