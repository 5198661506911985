/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which module's text was where, and when. Time is the generation, which grows
 * whenever a module's text comes or goes.
 */
#ifndef _KS_HISTORY_H
#define _KS_HISTORY_H

#include "lib/compat.h"

/* A module that is loaded. @mod can be used under ks_config_lock. */
struct ks_module {
	struct list_head node;
	struct rcu_head rcu;
	struct module *mod;
	struct ks_range core;
	struct ks_range init;	/* empty once the module is live */
	u64 loaded_at;		/* generation */
};

/* A module's text that has gone. It was there from generation @loaded_at to @freed_at - 1. */
struct ks_freed_text {
	struct list_head node;
	struct rcu_head rcu;
	struct ks_range text;
	u64 loaded_at;
	u64 freed_at;
	struct ks_symtab *symtab;
};

extern struct list_head ks_history_modules;	/* of struct ks_module, under ks_config_lock */
extern u64 ks_history_clock;

/**
 * ks_history_generation() - give the generation to save with an address
 *
 * Context: Any.
 * Return: a number that never falls.
 */
static inline u64 ks_history_generation(void)
{
	/* Pairs with next_generation(): the text freed up to this one is listed. */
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
const struct ks_freed_text *ks_history_find_freed(unsigned long addr, u64 generation);
bool ks_history_unchanged(const unsigned long *frames, unsigned int nr, u64 from, u64 to);

#endif /* _KS_HISTORY_H */
