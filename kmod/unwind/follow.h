/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows remembered paths, with the same tests of the stack's bounds as the walk. It is inline
 * and makes its few calls last, because saving registers would cost as much as it does.
 */
#ifndef _KS_FOLLOW_H
#define _KS_FOLLOW_H

#include "paths.h"

/**
 * ks_paths_find() - recognise the stack of a function that is being entered
 * @paths: the table
 * @key: stands for the function and all else that a walk from it depends on. It must not
 *	be an address in the table.
 * @regs: at the function's entry
 * @last_slot: as in struct ks_walk
 * @saved_stack: likewise
 *
 * Context: An entry handler.
 * Return: the stack that the walk would give, or NULL.
 */
static __always_inline struct ks_known_stack *
ks_paths_find(const struct ks_paths *paths, unsigned long key, const struct pt_regs *regs,
	      unsigned long last_slot, ks_saved_stack_fn saved_stack);

#ifdef CONFIG_UNWINDER_ORC
#include "follow_steps.h"
#else
#include "chain.h"
#endif

#endif /* _KS_FOLLOW_H */
