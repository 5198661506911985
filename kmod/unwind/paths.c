// SPDX-License-Identifier: GPL-2.0
/* The table of remembered paths, and the rarer ends of follow.h's search. */

#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "lib/memory.h"
#include "path_table.h"

/* A path and its stack take about 16 bytes a frame. */
#define BYTES_PER_STACK		256
#define BYTES_PER_BUCKET	128

static size_t arena_size(u32 stacks)
{
	return clamp_t(size_t, roundup_pow_of_two(stacks) * BYTES_PER_STACK, SZ_64K, SZ_4M);
}

static size_t bucket_bytes(size_t arena)
{
	return arena / BYTES_PER_BUCKET * sizeof(struct ks_path *);
}

/**
 * ks_paths_bytes() - give the size of a table
 * @stacks: the number of stacks that its channel has room for
 *
 * Context: Any.
 * Return: bytes.
 */
size_t ks_paths_bytes(u32 stacks)
{
	return arena_size(stacks) + bucket_bytes(arena_size(stacks));
}

/**
 * ks_paths_init() - make an empty table
 * @paths: all zeroes; needs ks_paths_destroy() even on failure
 * @stacks: as for ks_paths_bytes()
 *
 * Context: Process context.
 * Return: 0 or -ENOMEM.
 */
int ks_paths_init(struct ks_paths *paths, u32 stacks)
{
	paths->buckets = __vmalloc(ks_paths_bytes(stacks), KS_GFP);
	if (!paths->buckets)
		return -ENOMEM;

	paths->size = arena_size(stacks);
	paths->arena = (void *)paths->buckets + bucket_bytes(paths->size);
	paths->shift = 32 - ilog2(paths->size / BYTES_PER_BUCKET);
	ks_paths_clear(paths);
	return 0;
}

/**
 * ks_paths_destroy() - free a table
 * @paths: one that no handler uses
 *
 * Context: Process context.
 */
void ks_paths_destroy(struct ks_paths *paths)
{
	vfree(paths->buckets);
}

/**
 * ks_paths_clear() - forget all paths
 * @paths: one that no handler uses
 *
 * Context: Any.
 */
void ks_paths_clear(struct ks_paths *paths)
{
	memset(paths->buckets, 0, bucket_bytes(paths->size));
	atomic_long_set(&paths->used, 0);
}

/* Gives @known, or NULL if other code is at its addresses, with other frames and names. */
struct ks_known_stack *ks_known_stack_recheck(struct ks_known_stack *known)
{
	u64 now = ks_history_generation();

	if (!ks_history_unchanged(known->stack.frames, known->stack.nr, READ_ONCE(known->checked),
				  now))
		return NULL;
	WRITE_ONCE(known->checked, now);
	return known;
}

/* The end of a path at a hooked @slot. @saved_stack is NULL if the walk would stop there. */
struct ks_known_stack *ks_paths_end_in_outer(const struct ks_paths *paths,
					     const struct ks_hooked_end *end, unsigned long slot,
					     ks_saved_stack_fn saved_stack)
{
	unsigned long hooker = saved_stack ? (unsigned long)saved_stack(slot) : KS_HOOKED_BY_PARENT;
	const struct ks_path *path;

	if (hooker == end->hooker)
		return ks_stack_at(end->stack);
	path = ks_paths_branch(paths, (unsigned long)end, hooker);
	return path ? ks_stack_at(path->words) : NULL;
}

static bool is_in_table(const struct ks_paths *paths, const void *address)
{
	return (size_t)(address - paths->arena) < paths->size;
}

/* Whether @walk could be a path, as far as that does not depend on the kind of its steps. */
bool ks_paths_can_keep(const struct ks_paths *paths, const struct ks_walk *walk)
{
	if (walk->kernel_steps || !walk->stack->nr || atomic_long_read(&paths->used) >= paths->size)
		return false;
	if (!walk->trampoline)
		return true;
	/* An outer call's stack can stand for itself by its address only if it never changes. */
	if (walk->outer)
		return !walk->last_slot && is_in_table(paths, walk->outer);
	return walk->nr_walked == walk->stack->nr;
}

/* Gives a path that needs its words and then ks_paths_publish(), or NULL if the table is full. */
struct ks_path *ks_paths_make(struct ks_paths *paths, const struct ks_fork *fork, size_t nr_words,
			      const struct ks_stack *stack)
{
	struct ks_path *path;
	size_t size = struct_size(path, words, nr_words) + offsetof(struct ks_known_stack, stack) +
		      ks_stack_size(stack->nr);
	size_t end = atomic_long_add_return(size, &paths->used);

	if (end > paths->size)
		return NULL;

	path = paths->arena + end - size;
	path->from = fork->from;
	path->word = fork->word;
	return path;
}

/* Gives the table's copy of @stack. */
struct ks_known_stack *ks_paths_publish(struct ks_paths *paths, struct ks_path *path, size_t nr_words,
					const struct ks_stack *stack)
{
	struct ks_known_stack *known = (struct ks_known_stack *)(path->words + nr_words);
	struct ks_path **bucket = ks_paths_bucket(paths, path->from, path->word);

	*known = (struct ks_known_stack){ .checked = stack->generation, .stack = *stack };
	memcpy(known->stack.frames, stack->frames, stack->nr * sizeof(long));

	do {
		path->next = READ_ONCE(*bucket);
	} while (cmpxchg(bucket, path->next, path) != path->next);
	return known;
}
