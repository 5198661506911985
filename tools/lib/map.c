// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "map.h"
#include "util.h"

#define GOLDEN_RATIO	0x9e3779b97f4a7c15ULL
#define MIN_CAPACITY	16
/* So many taken slots in a row do not come about by chance in a table that is half empty. */
#define RUN_MOST	256

static size_t home_of(const struct map *map, uint64_t key)
{
	if (map->salt)
		key = map_mix(map->salt, key);
	return key * GOLDEN_RATIO >> (64 - __builtin_ctzll(map->capacity));
}

/* The key's slot, or the free one where it would go. */
static struct map_slot *slot_of(const struct map *map, uint64_t key)
{
	size_t at = home_of(map, key);

	while (map->slots[at].value && map->slots[at].key != key)
		at = (at + 1) & (map->capacity - 1);
	return &map->slots[at];
}

static void rebuild(struct map *map, size_t capacity, uint64_t salt)
{
	struct map old = *map;

	map->capacity = capacity;
	map->salt = salt;
	map->slots = xcalloc(map->capacity, sizeof(*map->slots));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].value)
			*slot_of(map, old.slots[i].key) = old.slots[i];
	free(old.slots);
}

/* The number of taken slots around @at, which is one. */
static size_t run_length(const struct map *map, size_t at)
{
	size_t mask = map->capacity - 1, length = 1;

	for (size_t i = (at + 1) & mask; map->slots[i].value; i = (i + 1) & mask)
		length++;
	for (size_t i = (at - 1) & mask; map->slots[i].value; i = (i - 1) & mask)
		length++;
	return length;
}

void *map_get(const struct map *map, uint64_t key)
{
	return map->count ? slot_of(map, key)->value : NULL;
}

void *map_put(struct map *map, uint64_t key, void *value)
{
	struct map_slot *slot;
	void *old;

	if (2 * map->count >= map->capacity)
		rebuild(map, 2 * map->capacity ?: MIN_CAPACITY, map->salt);
	slot = slot_of(map, key);
	old = slot->value;
	*slot = (struct map_slot){ key, value };
	map->count += !old;
	/*
	 * A recording chooses its ids, and could make each look-up a search of the table.
	 * Only then does the table depend on the clock, which no file can foresee.
	 */
	if (!old && run_length(map, slot - map->slots) > RUN_MOST)
		rebuild(map, map->capacity, monotonic_ns() | 1);
	return old;
}

void *map_remove(struct map *map, uint64_t key)
{
	size_t mask = map->capacity - 1, hole;
	void *old = map_get(map, key);

	if (!old)
		return NULL;
	/* Pull back each later entry that the hole would cut off from its home. */
	hole = slot_of(map, key) - map->slots;
	for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
		if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
			map->slots[hole] = map->slots[at];
			hole = at;
		}
	}
	map->slots[hole].value = NULL;
	map->count--;
	return old;
}

void *map_sorted(const struct map *map, int (*compare)(const void *a, const void *b))
{
	void **values = xcalloc(map->count + 1, sizeof(*values));
	size_t count = 0;

	for (size_t i = 0; i < map->capacity; i++)
		if (map->slots[i].value)
			values[count++] = map->slots[i].value;
	qsort(values, count, sizeof(*values), compare);
	return values;
}

void map_free(struct map *map, void (*release)(void *value))
{
	for (size_t i = 0; release && i < map->capacity; i++)
		if (map->slots[i].value)
			release(map->slots[i].value);
	free(map->slots);
	*map = (struct map){};
}
