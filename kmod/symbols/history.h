/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which module's text was where, and when. Time is the generation, which grows
 * whenever a module's text comes or goes.
 */
#ifndef _KS_HISTORY_H
#define _KS_HISTORY_H

#include "lib/compat.h"
#include "names.h"

/* A module that is loaded. @mod can be used under ks_config_lock. */
struct ks_module {
	struct list_head node;
	struct rcu_head rcu;
	struct module *mod;
	struct ks_range core;
	struct ks_range init;	/* empty once the module is live */
	u64 born;
};

/* Text that has been freed. It was there from generation @born until before @died. */
struct ks_grave {
	struct list_head node;
	struct rcu_head rcu;
	struct ks_range text;
	u64 born;
	u64 died;
	struct ks_symtab *symtab;
};

extern struct list_head ks_history_modules;
extern u64 ks_history_clock;

static inline u64 ks_history_generation(void)
{
	/* Pairs with tick(): a generation's graves are there for whoever sees it. */
	return smp_load_acquire(&ks_history_clock);
}

/* Under ks_config_lock. */
int ks_history_init(void (*text_freed)(const struct ks_range *text));
void ks_history_exit(void);
struct ks_module *ks_history_add(struct module *mod);
void ks_history_init_text_freed(struct ks_module *module);
void ks_history_remove(struct ks_module *module);
struct ks_module *ks_history_find_module(const char *name);
bool ks_history_is_builtin(const char *name);

/* Any context, with preemption off. */
bool ks_history_is_loaded(unsigned long addr, u64 generation);
bool ks_history_name(struct ks_name *name, unsigned long addr, u64 generation);
bool ks_history_unchanged(const unsigned long *frames, unsigned int nr, u64 from, u64 to);

#endif /* _KS_HISTORY_H */
