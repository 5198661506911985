// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "arena.h"
#include "util.h"

/* Each block is twice the last, so that a small arena stays small. */
#define BLOCK_LEAST	256
#define BLOCK_MOST	(256UL * 1024)

struct arena_block {
	struct arena_block *previous;
	size_t size;
	char bytes[];
};

static void add_block(struct arena *arena, size_t needed)
{
	size_t size = clamp_u64(arena->last ? 2 * arena->last->size : 0, BLOCK_LEAST, BLOCK_MOST);
	struct arena_block *block;

	if (size < needed)
		size = needed;
	block = xcalloc(1, sizeof(*block) + size);
	block->previous = arena->last;
	block->size = size;
	*arena = (struct arena){ block, 0 };
}

static char *take(struct arena *arena, size_t size)
{
	if (!arena->last || arena->used + size > arena->last->size)
		add_block(arena, size);
	arena->used += size;
	return arena->last->bytes + arena->used - size;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	arena->used += -arena->used % sizeof(uint64_t);
	return take(arena, size);
}

char *arena_part(struct arena *arena, const char *bytes, size_t length)
{
	return memcpy(take(arena, length + 1), bytes, length);
}

char *arena_string(struct arena *arena, const char *string)
{
	return string ? arena_part(arena, string, strlen(string)) : NULL;
}

void arena_free(struct arena *arena)
{
	while (arena->last) {
		struct arena_block *block = arena->last;

		arena->last = block->previous;
		free(block);
	}
	arena->used = 0;
}
