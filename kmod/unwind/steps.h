/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How paths are kept, for paths.c, which follows them, and paths_learn.c.
 *
 * A path is a list of steps. Most check one word at a fixed offset from a base, which
 * begins as the function's sp. Paths that begin alike share their first steps, so they
 * form a tree: where a check finds another word, the step and that word are the key of
 * the path that goes on from there.
 */
#ifndef _KS_STEPS_H
#define _KS_STEPS_H

#include <linux/hash.h>
#include <asm/stacktrace.h>

#include "paths.h"

enum ks_op {
	KS_OP_CHECK,
	KS_OP_DONE,	/* a struct ks_known_stack follows */
	KS_OP_HOOKED,	/* the next 8 bytes are who has hooked that return address */
	/* These move the base, as the rules of the same names move sp. */
	KS_OP_BP,
	KS_OP_LINK,
	KS_OP_ALIGNED,
};

/*
 * Every step is first run as a check, so that the loop needs no other test. One that is
 * no check has the offset of the check before it, and a word that cannot be there.
 */
union ks_step {
	u64 bits;
	struct {
		s32 word;	/* if it moves the base: 1 + the offset of a saved bp, or 0 */
		u16 offset;
		u8 op;
		u8 below_bp;	/* for KS_OP_ALIGNED, where sp is saved */
	};
};

struct ks_path {
	struct ks_path *next;	/* in its bucket, where a newer one hides an older */
	unsigned long from;	/* the step that it branches off, or the caller's key */
	unsigned long word;	/* what was found there */
	union ks_step steps[];
};

/* Who has hooked a return: the call at the walk's last_slot, or the one with that saved stack. */
#define KS_HOOKED_BY_PARENT	1

/* The IRQ stack's bounds, once x86.c has seen them. */
DECLARE_PER_CPU(struct stack_info, ks_irq_stack);

static __always_inline struct ks_path **ks_paths_bucket(const struct ks_paths *paths,
							unsigned long from, unsigned long word)
{
	return &paths->buckets[(from + (word << 24)) * GOLDEN_RATIO_64 >> paths->shift];
}

static __always_inline struct ks_path *ks_paths_branch(const struct ks_paths *paths,
						       unsigned long from, unsigned long word)
{
	/* Pairs with the cmpxchg in add_path(). */
	struct ks_path *path = smp_load_acquire(ks_paths_bucket(paths, from, word));

	while (path && (path->from != from || path->word != word))
		path = path->next;
	return path;
}

bool ks_known_stack_is_current(struct ks_known_stack *known);

#endif /* _KS_STEPS_H */
