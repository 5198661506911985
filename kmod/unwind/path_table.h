/* SPDX-License-Identifier: GPL-2.0 */
/* How paths are found and how they end, whichever walk has made them. */
#ifndef _KS_PATH_TABLE_H
#define _KS_PATH_TABLE_H

#include <linux/hash.h>

#include "paths.h"
#include "symbols/history.h"

/* Its struct ks_known_stack follows the words. */
struct ks_path {
	struct ks_path *next;	/* in its bucket, where a newer one hides an older */
	unsigned long from;	/* the step that it branches off, or the caller's key */
	unsigned long word;	/* what was found there */
#ifdef CONFIG_UNWINDER_ORC
	unsigned long reach;	/* the last offset before the base moves */
#endif
	unsigned long words[];	/* its steps */
};

/* Where a new path is to branch off. */
struct ks_fork {
	unsigned long from;
	unsigned long word;
};

/*
 * The last word of a path that ends at a hooked return. Another hooker has a path of no words, which
 * branches off this.
 */
struct ks_hooked_end {
	unsigned long hooker;	/* the saved stack of the call that has hooked it, or: */
	unsigned long stack[];
};

/* The call at the walk's last_slot. */
#define KS_HOOKED_BY_PARENT	1

static inline unsigned long ks_hooker_of(const struct ks_walk *walk)
{
	return walk->outer ? (unsigned long)walk->outer : KS_HOOKED_BY_PARENT;
}

static __always_inline unsigned long ks_stack_word(unsigned long addr)
{
	/* The plain load lets the compiler fold it into the comparison. */
	return IS_ENABLED(CONFIG_KASAN) ? READ_ONCE_NOCHECK(*(unsigned long *)addr) :
					  *(unsigned long *)addr;
}

static __always_inline struct ks_path **ks_paths_bucket(const struct ks_paths *paths,
							unsigned long from, unsigned long word)
{
	return &paths->buckets[__hash_32(from + word * 8) >> paths->shift];
}

static __always_inline struct ks_path *ks_paths_branch(const struct ks_paths *paths,
						       unsigned long from, unsigned long word)
{
	/* Pairs with the cmpxchg in ks_paths_publish(). Older ones were published before. */
	struct ks_path *path = smp_load_acquire(ks_paths_bucket(paths, from, word));

	while (likely(path) && unlikely(path->from != from || path->word != word))
		path = path->next;
	return path;
}

struct ks_known_stack *ks_known_stack_recheck(struct ks_known_stack *known);
struct ks_known_stack *ks_paths_end_in_outer(const struct ks_paths *paths,
					     const struct ks_hooked_end *end, unsigned long slot,
					     ks_saved_stack_fn saved_stack);

/* @end is just past a path's words. */
static __always_inline struct ks_known_stack *ks_stack_at(const void *end)
{
	struct ks_known_stack *known = (struct ks_known_stack *)end;

	if (likely(READ_ONCE(known->checked) == ks_history_generation()))
		return known;
	return ks_known_stack_recheck(known);
}

static __always_inline struct ks_known_stack *
ks_stack_of_hooked(const struct ks_paths *paths, const struct ks_hooked_end *end, unsigned long slot,
		   unsigned long last_slot, ks_saved_stack_fn saved_stack)
{
	if (slot == last_slot && end->hooker == KS_HOOKED_BY_PARENT)
		return ks_stack_at(end->stack);
	return ks_paths_end_in_outer(paths, end, slot, slot == last_slot ? NULL : saved_stack);
}

/* For ks_paths_learn(). */
bool ks_paths_can_keep(const struct ks_paths *paths, const struct ks_walk *walk);
struct ks_path *ks_paths_make(struct ks_paths *paths, const struct ks_fork *fork, size_t nr_words,
			      const struct ks_stack *stack);
struct ks_known_stack *ks_paths_publish(struct ks_paths *paths, struct ks_path *path, size_t nr_words,
					const struct ks_stack *stack);

#endif /* _KS_PATH_TABLE_H */
