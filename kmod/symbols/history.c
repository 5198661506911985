// SPDX-License-Identifier: GPL-2.0

#include <linux/kobject.h>
#include <linux/rculist.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "history.h"
#include "symtab.h"
#include "vmlinux.h"

/* Past either limit the oldest text is forgotten, and its frames show as addresses. */
#define MAX_FREED		16384
#define MAX_SYMTAB_BYTES	SZ_16M

LIST_HEAD(ks_history_modules);
u64 ks_history_clock;

static LIST_HEAD(freed_texts);	/* newest first */
static unsigned int nr_freed;
static u64 forgotten;		/* the newest generation whose freed text is not listed */
static void (*on_text_freed)(const struct ks_range *text);

static void next_generation(void)
{
	/* Pairs with ks_history_generation(). */
	smp_store_release(&ks_history_clock, ks_history_clock + 1);
}

static void forget_oldest(void)
{
	struct ks_freed_text *freed = list_last_entry(&freed_texts, struct ks_freed_text, node);

	WRITE_ONCE(forgotten, max(forgotten, freed->freed_at));
	/* A reader that misses the entry must see @forgotten: see ks_history_unchanged(). */
	smp_wmb();
	list_del_rcu(&freed->node);
	nr_freed--;
	ks_symtab_put(freed->symtab);
	kfree_rcu(freed, rcu);
}

static void remember_freed(struct ks_module *module, bool init)
{
	struct ks_range *live = init ? &module->init : &module->core;
	struct ks_range text = *live;
	struct ks_symtab *symtab;
	struct ks_freed_text *freed;

	if (!text.size)
		return;

	freed = kmalloc(sizeof(*freed), GFP_KERNEL);
	symtab = freed ? ks_symtab_get(module->mod, init) : NULL;
	if (symtab) {
		*freed = (struct ks_freed_text){
			.text = text,
			.loaded_at = module->loaded_at,
			.freed_at = ks_history_clock + 1,
			.symtab = symtab,
		};
		list_add_rcu(&freed->node, &freed_texts);
		nr_freed++;
	} else {
		kfree(freed);
		WRITE_ONCE(forgotten, ks_history_clock + 1);
	}

	next_generation();
	/* A reader that sees the range emptied also sees the new generation, and retries. */
	smp_store_release(&live->size, 0);
	/* The module notifier can get here before ks_history_init() has run. */
	if (on_text_freed)
		on_text_freed(&text);

	while (nr_freed > MAX_FREED ||
	       (nr_freed > 2 && ks_symtab_total_bytes() > MAX_SYMTAB_BYTES))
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
	/* Only a module that is still coming has init text, and a LIVE event to end it. */
	if (READ_ONCE(mod->state) == MODULE_STATE_COMING)
		module->init = ks_compat_module_text(mod, true);
	module->loaded_at = ks_history_clock + 1;
	list_add_tail_rcu(&module->node, &ks_history_modules);
	next_generation();
	return module;
}

/**
 * ks_history_add() - note a module that is being loaded
 * @mod: the module, which may be known already
 *
 * Context: Process context, under ks_config_lock.
 * Return: its entry, which the history owns until ks_history_remove(); or NULL without memory.
 */
struct ks_module *ks_history_add(struct module *mod)
{
	return add_module(mod, GFP_KERNEL);
}

/**
 * ks_history_init_text_freed() - note that a module's init text is about to go
 * @module: its entry
 *
 * Context: Process context, under ks_config_lock. From the LIVE notifier, while the symbols
 *	can still be copied.
 */
void ks_history_init_text_freed(struct ks_module *module)
{
	remember_freed(module, true);
}

/**
 * ks_history_remove() - note that a module is about to go
 * @module: its entry, which this frees
 *
 * Context: Process context, under ks_config_lock. From the GOING notifier.
 */
void ks_history_remove(struct ks_module *module)
{
	remember_freed(module, true);
	remember_freed(module, false);
	list_del_rcu(&module->node);
	kfree_rcu(module, rcu);
}

/**
 * ks_history_find_module() - look up a loaded module
 * @name: its name, with underscores
 *
 * Context: Process context, under ks_config_lock.
 * Return: its entry, valid while the lock is held; or NULL.
 */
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

/**
 * ks_history_is_builtin() - tell whether a module is built into the kernel
 * @name: its name, with underscores
 *
 * Context: Process context.
 * Return: true if it is, and has a directory in /sys/module.
 */
bool ks_history_is_builtin(const char *name)
{
	struct kobject *kobj = kset_find_obj(module_directory(), name);
	bool builtin = kobj && !container_of(kobj, struct module_kobject, kobj)->mod;

	kobject_put(kobj);
	return builtin;
}

/**
 * ks_history_init() - note the modules that are loaded already
 * @text_freed: called under ks_config_lock for each range of text that goes
 *
 * Context: Process context, under ks_config_lock. Register the module notifier first, so that
 *	no module is missed.
 * Return: 0 or -ENOMEM. Either way the caller owes a ks_history_exit().
 */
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

/**
 * ks_history_exit() - free the history
 *
 * Context: Process context, when the notifier and all probes are gone.
 */
void ks_history_exit(void)
{
	struct ks_module *module, *next;

	while (nr_freed)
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

/**
 * ks_history_is_loaded() - tell whether an address is in text that was loaded by a generation
 * @addr: the address
 * @generation: the generation, or U64_MAX to ask only about now
 *
 * Context: Any, with preemption off.
 * Return: true if so.
 */
bool ks_history_is_loaded(unsigned long addr, u64 generation)
{
	const struct ks_module *module;

	list_for_each_entry_rcu(module, &ks_history_modules, node)
		if (live_range_has(&module->core, addr) || live_range_has(&module->init, addr))
			return module->loaded_at <= generation;
	return false;
}

/* The text that held @addr at @generation and has gone since, or NULL. Preemption is off. */
const struct ks_freed_text *ks_history_find_freed(unsigned long addr, u64 generation)
{
	const struct ks_freed_text *freed;

	list_for_each_entry_rcu(freed, &freed_texts, node) {
		if (freed->freed_at <= generation)
			break;
		if (freed->loaded_at <= generation && ks_range_has(&freed->text, addr))
			return freed;
	}
	return NULL;
}

/**
 * ks_history_unchanged() - tell whether frames mean the same code in two generations
 * @frames: addresses
 * @nr: their number
 * @from: one generation
 * @to: another, earlier or later
 *
 * Context: Any, with preemption off.
 * Return: false if text that held a frame was freed in between, or may have been.
 */
bool ks_history_unchanged(const unsigned long *frames, unsigned int nr, u64 from, u64 to)
{
	const struct ks_freed_text *freed;

	if (from > to)
		swap(from, to);

	while (nr && ks_vmlinux_has(frames[nr - 1]))
		nr--;
	if (!nr)
		return true;

	list_for_each_entry_rcu(freed, &freed_texts, node) {
		if (freed->freed_at <= from)
			break;
		for (unsigned int i = 0; i < nr && freed->freed_at <= to; i++)
			if (ks_range_has(&freed->text, frames[i]) ||
			    ks_range_has(&freed->text, frames[i] - 1))
				return false;
	}

	/* Pairs with forget_oldest(). */
	smp_rmb();
	return READ_ONCE(forgotten) <= from;
}
