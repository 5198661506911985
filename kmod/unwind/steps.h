/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How paths are kept, for follow.h, which follows them, and paths_learn.c.
 *
 * A path is a list of steps. Most check one word at a fixed offset from a base, which
 * begins as the function's sp. Paths that begin alike share their first steps, so they
 * form a tree: where a check finds another word, the step and that word are the key of
 * the path that goes on from there.
 */
#ifndef _KS_STEPS_H
#define _KS_STEPS_H

#include <linux/hash.h>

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
		union {
			s32 word;
			struct {		/* of a step that moves the base */
				u16 saved_bp;	/* 1 + its offset, or 0 */
				u16 reach;	/* the last offset from the new base */
			};
		};
		u16 offset;			/* at most S16_MAX */
		u8 op;
		u8 below_bp;			/* for KS_OP_ALIGNED, where sp is saved */
	};
};

struct ks_path {
	struct ks_path *next;	/* in its bucket, where a newer one hides an older */
	unsigned long from;	/* the step that it branches off, or the caller's key */
	unsigned long word;	/* what was found there */
	unsigned long reach;	/* the last offset before the base moves */
	union ks_step steps[];
};

/* Who has hooked a return: the call at the walk's last_slot, or the one with that saved stack. */
#define KS_HOOKED_BY_PARENT	1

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

	while (likely(path) && unlikely(path->from != from || path->word != word))
		path = path->next;
	return path;
}

struct ks_known_stack *ks_known_stack_recheck(struct ks_known_stack *known);
struct ks_known_stack *ks_paths_end_in_outer(const struct ks_paths *paths,
					     const union ks_step *hooker, unsigned long slot,
					     ks_saved_stack_fn saved_stack);

#endif /* _KS_STEPS_H */
