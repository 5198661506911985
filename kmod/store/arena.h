/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Memory that handlers take without a lock and never give back. They cannot allocate, so a large
 * arena begins with a part of its size, and a worker adds to it well before that is used up.
 */
#ifndef _KS_ARENA_H
#define _KS_ARENA_H

#include <linux/atomic.h>
#include <linux/sizes.h>

#define KS_ARENA_SEGMENT	SZ_4M
#define KS_ARENA_SEGMENTS	128

struct ks_arena {
	void *segments[KS_ARENA_SEGMENTS];
	size_t size;		/* so far */
	size_t most;
	atomic_long_t used ____cacheline_aligned;
};

size_t ks_arena_first_bytes(size_t most);
int ks_arena_init(struct ks_arena *arena, size_t most);
void ks_arena_destroy(struct ks_arena *arena);
size_t ks_arena_grow(struct ks_arena *arena);
void *ks_arena_take(struct ks_arena *arena, size_t size);

static inline size_t ks_arena_used(const struct ks_arena *arena)
{
	return atomic_long_read(&arena->used);
}

/* No handler may be using it. It keeps its size. */
static inline void ks_arena_clear(struct ks_arena *arena)
{
	atomic_long_set(&arena->used, 0);
}

#endif /* _KS_ARENA_H */
