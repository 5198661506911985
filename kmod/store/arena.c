// SPDX-License-Identifier: GPL-2.0

#include <linux/vmalloc.h>

#include "arena.h"
#include "lib/memory.h"

/* What must be there at once for the burst of new stacks with which a wide run begins. */
#define FIRST_BYTES	(2UL * KS_ARENA_SEGMENT)
#define FREE_BYTES_MOST	(4UL * KS_ARENA_SEGMENT)

/* What ks_arena_init() allocates. */
size_t ks_arena_first_bytes(size_t most)
{
	return min(most, FIRST_BYTES);
}

static size_t next_segment_bytes(const struct ks_arena *arena)
{
	return min_t(size_t, arena->most - arena->size, KS_ARENA_SEGMENT);
}

static int add_segment(struct ks_arena *arena)
{
	size_t bytes = next_segment_bytes(arena);
	void *segment = __vmalloc(bytes, KS_GFP);

	if (!segment)
		return -ENOMEM;
	arena->segments[arena->size / KS_ARENA_SEGMENT] = segment;
	smp_store_release(&arena->size, arena->size + bytes); /* pairs with ks_arena_take() */
	return 0;
}

/* For one that is all zeroes. It needs ks_arena_destroy() even on failure. */
int ks_arena_init(struct ks_arena *arena, size_t most)
{
	int ret = 0;

	arena->most = min_t(size_t, most, KS_ARENA_SEGMENTS * KS_ARENA_SEGMENT);
	while (!ret && arena->size < ks_arena_first_bytes(most))
		ret = add_segment(arena);
	return ret;
}

void ks_arena_destroy(struct ks_arena *arena)
{
	for (size_t i = 0; i < KS_ARENA_SEGMENTS; i++)
		vfree(arena->segments[i]);
}

/**
 * ks_arena_grow() - leave as much free as is used, up to FREE_BYTES_MOST
 * @arena: any. Handlers may be using it.
 *
 * Context: under ks_config_lock.
 * Return: the bytes that it has added, which are charged. Without memory it stays as it is.
 */
size_t ks_arena_grow(struct ks_arena *arena)
{
	size_t before = arena->size, used = ks_arena_used(arena), wanted = used + min(used, FREE_BYTES_MOST);
	struct ks_error ignored;

	while (arena->size < min(wanted, arena->most)) {
		size_t bytes = next_segment_bytes(arena);

		/* The rest is for reading what is in it. */
		if (ks_memory_used_kb() + bytes / SZ_1K > ks_memory_limit_kb() / 4 * 3 ||
		    ks_memory_charge(bytes, "", &ignored))
			break;
		if (add_segment(arena)) {
			ks_memory_refund(bytes);
			break;
		}
	}
	return arena->size - before;
}

/**
 * ks_arena_take() - take memory until the arena is cleared
 * @arena: the arena
 * @size: a multiple of the alignment that all of its things need
 *
 * Context: any.
 * Return: the memory, which is not zeroed; or NULL.
 */
void *ks_arena_take(struct ks_arena *arena, size_t size)
{
	long used = atomic_long_read(&arena->used);
	size_t start;

	do {
		start = used;
		if (start % KS_ARENA_SEGMENT + size > KS_ARENA_SEGMENT)
			start = round_up(start, KS_ARENA_SEGMENT);
		/* Pairs with add_segment(). */
		if (start + size > smp_load_acquire(&arena->size))
			return NULL;
	} while (!atomic_long_try_cmpxchg(&arena->used, &used, start + size));
	return arena->segments[start / KS_ARENA_SEGMENT] + start % KS_ARENA_SEGMENT;
}
