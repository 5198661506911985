/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembered paths. A function is mostly called the way it has been called before. The
 * words that a fast walk has read are kept, and finding them again in the same places
 * proves that the walk would give the same stack.
 */
#ifndef _KS_PATHS_H
#define _KS_PATHS_H

#include "unwind.h"

struct ks_stack_entry;
struct ks_path;

/* The stack at the end of a path. It lasts until its table is cleared. */
struct ks_known_stack {
	struct ks_stack_entry *entry;	/* for the table's owner, who sets it once */
	u64 checked;			/* a generation in which the frames still meant the same */
	struct ks_stack stack;
};

/* Handlers add to it without a lock. Once it is full, new paths are walked every time. */
struct ks_paths {
	struct ks_path **buckets;
	unsigned int shift;
	void *arena;
	size_t size;
	atomic_long_t used ____cacheline_aligned;
};

size_t ks_paths_bytes(u32 stacks);
int ks_paths_init(struct ks_paths *paths, u32 stacks);
void ks_paths_destroy(struct ks_paths *paths);
void ks_paths_clear(struct ks_paths *paths);

/**
 * ks_paths_learn() - remember a walk, if it needed nothing of the kernel's and there is room
 * @paths: the table
 * @key: as for ks_paths_find(), which has just failed
 * @walk: has just ended
 *
 * Context: An entry handler. It may use per-CPU scratch space, so calls must not nest on a CPU.
 * Return: the table's copy of the walk's stack, or NULL.
 */
struct ks_known_stack *ks_paths_learn(struct ks_paths *paths, unsigned long key,
				      const struct ks_walk *walk);

#ifdef CONFIG_UNWINDER_ORC
int ks_paths_learn_init(void);
void ks_paths_learn_exit(void);
#else
static inline int ks_paths_learn_init(void) { return 0; }
static inline void ks_paths_learn_exit(void) {}
#endif

#endif /* _KS_PATHS_H */
