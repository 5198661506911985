// SPDX-License-Identifier: GPL-2.0
/* The table of remembered paths, and the rarer ends of follow.h's search. */

#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "follow.h"
#include "lib/memory.h"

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
	paths->shift = BITS_PER_LONG - ilog2(paths->size / BYTES_PER_BUCKET);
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
					     const union ks_step *hooker, unsigned long slot,
					     ks_saved_stack_fn saved_stack)
{
	unsigned long word = saved_stack ? (unsigned long)saved_stack(slot) : KS_HOOKED_BY_PARENT;
	const struct ks_path *path;

	if (word == hooker->bits)
		return ks_stack_after(hooker + 1);
	path = ks_paths_branch(paths, (unsigned long)hooker, word);
	return path ? ks_stack_after(path->steps) : NULL;
}
