/* SPDX-License-Identifier: GPL-2.0 */
/* A hash table from numbers to pointers. */
#ifndef KRETSTACK_LIB_MAP_H
#define KRETSTACK_LIB_MAP_H

#include <stddef.h>
#include <stdint.h>

struct map_slot {
	uint64_t key;
	void *value;		/* NULL in a free slot */
};

/* All zeroes is an empty map. To visit it, go through slots[0 .. capacity). */
struct map {
	struct map_slot *slots;
	size_t capacity;
	size_t count;
	uint64_t salt;		/* 0, unless the keys have crowded into one place */
};

/* Adds @word to a hash, for a key that stands for several numbers. */
static inline uint64_t map_mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0xff51afd7ed558ccdULL;
	hash = (hash ^ hash >> 32) * 0xc4ceb9fe1a85ec53ULL;
	return hash ^ hash >> 32;
}

void *map_get(const struct map *map, uint64_t key);
/* These return the value that the key had, or NULL. @value must not be NULL. */
void *map_put(struct map *map, uint64_t key, void *value);
void *map_remove(struct map *map, uint64_t key);
/* The values in an array to free(), that ends with NULL. @compare is as for qsort(). */
void *map_sorted(const struct map *map, int (*compare)(const void *a, const void *b));
/* Calls @release, unless it is NULL, on each value, and leaves the map empty. */
void map_free(struct map *map, void (*release)(void *value));

#endif
