/* SPDX-License-Identifier: GPL-2.0 */
/* Many small objects that are all freed at once, with none of malloc()'s cost for each. */
#ifndef KRETSTACK_LIB_ARENA_H
#define KRETSTACK_LIB_ARENA_H

#include <stddef.h>

/* All zeroes is an empty one. */
struct arena {
	struct arena_block *last;
	size_t used;			/* of the last block's bytes */
};

/* Zeroes, aligned for any pointer or integer. */
void *arena_alloc(struct arena *arena, size_t size);
/* NULL gives NULL. */
char *arena_string(struct arena *arena, const char *string);
/* A string of the first @length bytes. */
char *arena_part(struct arena *arena, const char *bytes, size_t length);
void arena_free(struct arena *arena);

#endif
