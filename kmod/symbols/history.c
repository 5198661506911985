// SPDX-License-Identifier: GPL-2.0

#include <linux/kobject.h>
#include <linux/rculist.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "history.h"
#include "symtab.h"
#include "vmlinux.h"

/* Past either limit the oldest text is forgotten, and its frames show as addresses. */
#define MAX_GRAVES		16384
#define MAX_SYMTAB_BYTES	SZ_16M

LIST_HEAD(ks_history_modules);
u64 ks_history_clock;

static LIST_HEAD(graves);	/* newest first */
static unsigned int nr_graves;
static u64 forgotten;		/* the last death that has no grave */
static void (*on_text_freed)(const struct ks_range *text);

static void tick(void)
{
	/* Pairs with ks_history_generation(). */
	smp_store_release(&ks_history_clock, ks_history_clock + 1);
}

static void forget_oldest(void)
{
	struct ks_grave *grave = list_last_entry(&graves, struct ks_grave, node);

	WRITE_ONCE(forgotten, max(forgotten, grave->died));
	/* Whoever misses the grave sees @forgotten: pairs with ks_history_unchanged(). */
	smp_wmb();
	list_del_rcu(&grave->node);
	nr_graves--;
	ks_symtab_put(grave->symtab);
	kfree_rcu(grave, rcu);
}

static void bury(struct ks_module *module, bool init)
{
	struct ks_range *live = init ? &module->init : &module->core;
	struct ks_range text = *live;
	struct ks_symtab *symtab;
	struct ks_grave *grave;

	if (!text.size)
		return;

	grave = kmalloc(sizeof(*grave), GFP_KERNEL);
	symtab = grave ? ks_symtab_get(module->mod, init) : NULL;
	if (symtab) {
		*grave = (struct ks_grave){
			.text = text,
			.born = module->born,
			.died = ks_history_clock + 1,
			.symtab = symtab,
		};
		list_add_rcu(&grave->node, &graves);
		nr_graves++;
	} else {
		kfree(grave);
		WRITE_ONCE(forgotten, ks_history_clock + 1);
	}

	tick();
	/* Whoever no longer finds the text finds the new generation, and so the grave. */
	smp_store_release(&live->size, 0);
	if (on_text_freed)
		on_text_freed(&text);

	while (nr_graves > MAX_GRAVES ||
	       (nr_graves > 2 && ks_symtab_total_bytes() > MAX_SYMTAB_BYTES))
		forget_oldest();
}

static struct ks_module *add_module(struct module *mod, gfp_t gfp)
{
	struct ks_module *module = ks_history_find_module(mod->name);

	if (module)
		return module;

	module = kzalloc(sizeof(*module), gfp);
	if (!module)
		return NULL;

	module->mod = mod;
	module->core = ks_compat_module_text(mod, false);
	/* If it is still coming, its notifier is yet to say that the init text goes. */
	if (READ_ONCE(mod->state) == MODULE_STATE_COMING)
		module->init = ks_compat_module_text(mod, true);
	module->born = ks_history_clock + 1;
	list_add_tail_rcu(&module->node, &ks_history_modules);
	tick();
	return module;
}

/* Gives the record of @mod, new or old, or NULL without memory. */
struct ks_module *ks_history_add(struct module *mod)
{
	return add_module(mod, GFP_KERNEL);
}

void ks_history_init_text_freed(struct ks_module *module)
{
	bury(module, true);
}

void ks_history_remove(struct ks_module *module)
{
	bury(module, true);
	bury(module, false);
	list_del_rcu(&module->node);
	kfree_rcu(module, rcu);
}

struct ks_module *ks_history_find_module(const char *name)
{
	struct ks_module *module;

	list_for_each_entry(module, &ks_history_modules, node)
		if (!strcmp(module->mod->name, name))
			return module;
	return NULL;
}

/* /sys/module, which has every loaded module and the built-in ones with parameters. */
static struct kset *module_directory(void)
{
	return THIS_MODULE->mkobj.kobj.kset;
}

bool ks_history_is_builtin(const char *name)
{
	struct kobject *kobj = kset_find_obj(module_directory(), name);
	bool builtin = kobj && !container_of(kobj, struct module_kobject, kobj)->mod;

	kobject_put(kobj);
	return builtin;
}

/* Takes in the modules that are loaded. Register the module notifier first. */
int ks_history_init(void (*text_freed)(const struct ks_range *text))
{
	struct kset *directory = module_directory();
	struct module_kobject *entry;
	int ret = 0;

	on_text_freed = text_freed;
	spin_lock(&directory->list_lock);
	list_for_each_entry(entry, &directory->list, kobj.entry) {
		enum module_state state = entry->mod ? READ_ONCE(entry->mod->state) :
						       MODULE_STATE_UNFORMED;

		if ((state == MODULE_STATE_COMING || state == MODULE_STATE_LIVE) &&
		    !add_module(entry->mod, GFP_ATOMIC))
			ret = -ENOMEM;
	}
	spin_unlock(&directory->list_lock);
	return ret;
}

void ks_history_exit(void)
{
	struct ks_module *module, *next;

	while (nr_graves)
		forget_oldest();
	list_for_each_entry_safe(module, next, &ks_history_modules, node) {
		list_del(&module->node);
		kfree(module);
	}
}

static bool live_range_has(const struct ks_range *range, unsigned long addr)
{
	return addr - range->start < READ_ONCE(range->size);
}

/* Is @addr in a module's text that is here now, and was at @generation? */
bool ks_history_is_loaded(unsigned long addr, u64 generation)
{
	const struct ks_module *module;

	list_for_each_entry_rcu(module, &ks_history_modules, node)
		if (live_range_has(&module->core, addr) || live_range_has(&module->init, addr))
			return module->born <= generation;
	return false;
}

static const struct ks_grave *find_freed_text(unsigned long addr, u64 generation)
{
	const struct ks_grave *grave;

	list_for_each_entry_rcu(grave, &graves, node) {
		if (grave->died <= generation)
			break;
		if (grave->born <= generation && ks_range_has(&grave->text, addr))
			return grave;
	}
	return NULL;
}

/* Did none of the text under @frames go away between two generations? */
bool ks_history_unchanged(const unsigned long *frames, unsigned int nr, u64 from, u64 to)
{
	const struct ks_grave *grave;

	if (from > to)
		swap(from, to);

	while (nr && ks_vmlinux_has(frames[nr - 1]))
		nr--;
	if (!nr)
		return true;

	list_for_each_entry_rcu(grave, &graves, node) {
		if (grave->died <= from)
			break;
		for (unsigned int i = 0; i < nr && grave->died <= to; i++)
			if (ks_range_has(&grave->text, frames[i]) ||
			    ks_range_has(&grave->text, frames[i] - 1))
				return false;
	}

	/* Pairs with forget_oldest(). */
	smp_rmb();
	return READ_ONCE(forgotten) <= from;
}

static bool name_from_grave(struct ks_name *name, const struct ks_grave *grave,
			    unsigned long addr)
{
	struct ks_symbol symbol;

	if (!ks_symtab_find(grave->symtab, grave->text.start, addr, &symbol))
		return false;

	strscpy(name->storage, symbol.name, KSYM_NAME_LEN);
	strscpy(name->storage + KSYM_NAME_LEN, grave->symtab->module, MODULE_NAME_LEN);
	name->function = name->storage;
	name->module = name->storage + KSYM_NAME_LEN;
	name->offset = addr - symbol.addr;
	name->size = symbol.size;
	return true;
}

static bool name_then(struct ks_name *name, unsigned long addr, u64 generation)
{
	const struct ks_grave *grave = find_freed_text(addr, generation);

	if (grave)
		return name_from_grave(name, grave, addr);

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

bool ks_history_name(struct ks_name *name, unsigned long addr, u64 generation)
{
	bool known;
	u64 now;

	if (in_kernel_image(addr))
		return ks_name_now(name, addr);

	rcu_read_lock_sched_notrace();
	do {
		now = ks_history_generation();
		known = name_then(name, addr, generation);
		/* Text is freed only after its generation has ended. */
		smp_rmb();
	} while (now != ks_history_generation());
	rcu_read_unlock_sched_notrace();
	return known;
}
