// SPDX-License-Identifier: GPL-2.0
/*
 * pahole before 1.25 describes each name once, from the first compilation unit
 * that defines it, even if that function was inlined and the symbol belongs to a
 * static function of a later unit. BTF and the symbols both follow the order of
 * the units, so such a function comes too early in BTF.
 *
 * Neither says where a unit ends, and within one their orders differ. But a unit
 * has ended wherever all the functions that follow are later in BTF than all
 * those so far. One that then goes back behind that point is misplaced.
 */
#include <bpf/btf.h>
#include <stdlib.h>
#include <string.h>

#include "btf_order.h"

/* How many functions must agree that a unit has ended. With fewer, large units fall apart. */
#define LOOKAHEAD	32
/* A section starts again with the first unit. This many functions show that. */
#define SECTION_RUN	8
/* More new starts than this come from pahole's threads, which each took some of the units. */
#define SECTIONS_MOST	16
/* Entries that lie this close in BTF are taken to be of one unit. */
#define ADJACENT	4
/* With more than one function in this many misplaced, BTF has some other order. */
#define RARITY		50
/* So many functions show whether they are sorted. */
#define SORTED_SAMPLE	1000

/* The index's entries, in the order of their symbols. */
struct sequence {
	uint32_t *places;
	size_t count;
};

static void list_places(struct sequence *sequence, const struct btf_index *index,
			const struct symbols *symbols, const char *module)
{
	uint32_t *uses = xcalloc(index->count + 1, sizeof(*uses));
	uint32_t *places = xcalloc(symbols->count + 1, sizeof(*places));
	size_t count = 0;

	for (size_t i = 0; i < symbols->count; i++) {
		const struct symbol *symbol = &symbols->items[i];
		const struct btf_entry *entry;

		if (!symbol->module != !module || (module && strcmp(symbol->module, module) != 0))
			continue;
		entry = btf_index_find(index, symbol->name, BTF_KIND_FUNC);
		if (!entry)
			continue;
		uses[entry - index->entries]++;
		/* A global that is early in BTF has a weak twin there, with the same prototype. */
		if (symbol->local)
			places[count++] = entry - index->entries;
	}
	*sequence = (struct sequence){ places, 0 };
	for (size_t i = 0; i < count; i++)
		if (uses[places[i]] == 1)
			places[sequence->count++] = places[i];
	free(uses);
}

bool btf_is_sorted(const struct btf_index *index)
{
	size_t functions = 0, in_order = 0;
	const char *last = "";

	for (size_t i = 0; i < index->count && functions < SORTED_SAMPLE; i++) {
		if (index->entries[i].kind != BTF_KIND_FUNC)
			continue;
		functions++;
		in_order += strcmp(last, index->entries[i].name) <= 0;
		last = index->entries[i].name;
	}
	return in_order > functions / 10 * 9;
}

/* GCC describes a unit's functions backwards. Without that, each would seem a unit of its own. */
static bool runs_backwards(const struct sequence *sequence)
{
	size_t steps = 0;

	for (size_t i = 1; i < sequence->count; i++)
		steps += sequence->places[i] < sequence->places[i - 1];
	return steps > sequence->count / 4;
}

/* How many of the @length places from @first on are at least @low and below @high. */
static size_t count_between(const struct sequence *sequence, size_t first, size_t length,
			    uint32_t low, uint32_t high)
{
	size_t count = 0;

	for (size_t i = first; i < first + length && i < sequence->count; i++)
		count += sequence->places[i] >= low && sequence->places[i] < high;
	return count;
}

/* Functions that are together in both orders are the tail of a unit whose end was misjudged. */
static bool is_alone(const struct sequence *sequence, size_t at)
{
	uint32_t place = sequence->places[at];

	return count_between(sequence, at > LOOKAHEAD ? at - LOOKAHEAD : 0, 2 * (size_t)LOOKAHEAD,
			     place > ADJACENT ? place - ADJACENT : 0, place + ADJACENT + 1) == 1;
}

/* Returns how many functions went back into a unit that had ended, or all if in doubt. */
static size_t mark_misplaced(const struct sequence *sequence, bool *misplaced)
{
	uint32_t unit_start = 0, highest = 0;
	size_t count = 0, sections = 0;

	for (size_t i = 0; i < sequence->count; i++) {
		uint32_t place = sequence->places[i];

		if (place > highest) {
			if (!count_between(sequence, i, LOOKAHEAD, unit_start, highest))
				unit_start = highest;
			highest = place;
		} else if (place >= unit_start) {
			continue;
		} else if (count_between(sequence, i, SECTION_RUN, 0, unit_start) >=
			   SECTION_RUN - 1) {
			if (++sections > SECTIONS_MOST)
				return sequence->count;
			unit_start = 0;
			highest = place;
		} else {
			misplaced[place] = is_alone(sequence, i);
			count++;
		}
	}
	return count;
}

bool *btf_find_misplaced(const struct btf_index *index, const struct symbols *symbols,
			 const char *module)
{
	bool *misplaced = xcalloc(index->count + 1, sizeof(*misplaced));
	struct sequence sequence;

	if (btf_is_sorted(index))
		return misplaced;
	list_places(&sequence, index, symbols, module);
	if (runs_backwards(&sequence) &&
	    mark_misplaced(&sequence, misplaced) > sequence.count / RARITY)
		memset(misplaced, 0, index->count * sizeof(*misplaced));
	free(sequence.places);
	return misplaced;
}
