// SPDX-License-Identifier: GPL-2.0
/* The fast walk along frame records, and how it becomes a path. */

#include "chain.h"

/* Gives false if it meets what only the kernel's unwinder knows, such as another tracer's hook. */
static bool follow_chain(struct ks_walk *walk)
{
	struct ks_chain chain;
	bool exact = false;

	if (!ks_chain_start(&chain, walk->regs))
		return false;

	for (;;) {
		if (unlikely(ks_is_trampoline(chain.ip)))
			return ks_walk_splice(walk, ks_chain_slot(&chain), chain.ip);
		if (unlikely(!ks_chain_is_text(chain.ip)))
			return false;
		if (!ks_walk_add(walk, chain.ip, exact) || ks_walk_ends_in_parent(walk, &chain))
			return true;
		if (!ks_chain_step_across(&chain, &exact))
			return ks_chain_is_over(&chain);
	}
}

void ks_unwind_fast(struct ks_walk *walk)
{
	if (follow_chain(walk))
		return;
	bitmap_zero(walk->stack->exact, KS_MAX_FRAMES);
	walk->stack->nr = 1;
	ks_unwind_kernel(walk);
}

/* A path has a word for each of the frames that were walked, but for frame 0, and one for its end. */
static unsigned int last_word(const struct ks_walk *walk)
{
	return walk->trampoline ? walk->nr_walked : walk->stack->nr;
}

static unsigned long word_of(const struct ks_walk *walk, unsigned int i)
{
	if (i < last_word(walk))
		return walk->stack->frames[i];
	return walk->trampoline ? KS_CHAIN_HOOKED : KS_CHAIN_ENDS;
}

/* An interrupt can come anywhere, so stacks with one would only fill the table. */
static bool is_worth_keeping(const struct ks_paths *paths, const struct ks_walk *walk)
{
	if (!ks_paths_can_keep(paths, walk) || !bitmap_empty(walk->stack->exact, KS_MAX_FRAMES))
		return false;
	return walk->trampoline || (!walk->last_slot && !walk->stack->flags);
}

/*
 * Follows the paths that begin as @walk does, and gives the index of the word at which none goes on.
 * That is one past the last if only the hooker is new, and 0 if the path is there already.
 */
static unsigned int find_fork(const struct ks_paths *paths, const struct ks_walk *walk,
			      struct ks_fork *fork)
{
	unsigned int i = 1, last = last_word(walk);
	const struct ks_path *path;

	while ((path = ks_paths_branch(paths, fork->from, fork->word))) {
		const unsigned long *step = path->words;
		unsigned int same = i;

		while (same < last && *step == word_of(walk, same + 1)) {
			same++;
			step++;
		}
		if (same < last) {
			i = same + 1;
			*fork = (struct ks_fork){ (unsigned long)step, word_of(walk, i) };
			continue;
		}
		if (walk->trampoline && i <= last) {
			const struct ks_hooked_end *end = (const void *)step;

			if (end->hooker != ks_hooker_of(walk)) {
				i = last + 1;
				*fork = (struct ks_fork){ (unsigned long)end, ks_hooker_of(walk) };
				continue;
			}
			step = end->stack;
		}
		/* One whose code has gone gets hidden by the new one. */
		return ks_known_stack_recheck((struct ks_known_stack *)step) ? 0 : i;
	}
	return i;
}

struct ks_known_stack *ks_paths_learn(struct ks_paths *paths, unsigned long key,
				      const struct ks_walk *walk)
{
	unsigned int last = last_word(walk), first, nr;
	struct ks_fork fork;
	struct ks_path *path;

	if (!is_worth_keeping(paths, walk))
		return NULL;
	fork = (struct ks_fork){ key, word_of(walk, 1) };
	first = find_fork(paths, walk, &fork);
	if (!first)
		return NULL;

	nr = last + !!walk->trampoline - first;
	path = ks_paths_make(paths, &fork, nr, walk->stack);
	if (!path)
		return NULL;
	for (unsigned int i = 0; i < nr; i++)
		path->words[i] = first + i < last ? word_of(walk, first + i + 1) : ks_hooker_of(walk);
	return ks_paths_publish(paths, path, nr, walk->stack);
}
