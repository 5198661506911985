// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>

#include "dwarf_check.h"
#include "kernel_table.h"
#include "module_table.h"
#include "namesakes.h"

/* Listing all of the functions beats more questions than this. */
#define QUESTIONS_MOST	32
/* With more than this, DWARF is asked only about those that BTF's order puts in doubt. */
#define MANY_FUNCTIONS	1000

/* On each side, in BTF. The near ones clear 97% of the kernel's functions. */
#define NEAR_NEIGHBOURS	((size_t)4)
#define NEIGHBOURS	((size_t)32)
#define NEXT_DOOR	2048		/* bytes */
#define UNIT_SIZE	(256UL * 1024)

/*
 * A misplaced function lies well above its neighbours in BTF, in a later unit.
 * So one that is next to any of them, or below an earlier one, is in its place.
 */
static bool vouches_for(uint64_t other, bool earlier, uint64_t address)
{
	if (other > address)
		return other - address < (earlier ? UNIT_SIZE : NEXT_DOOR);
	return address - other < NEXT_DOOR;
}

static void place_matches(struct namesakes *namesakes)
{
	const struct search *search = namesakes->search;

	for (const struct match *match = search->matches; match < search->matches + search->count;
	     match++) {
		const struct btf_entry *entry = btf_index_find(types_index(namesakes->types,
									   match->module),
							       match->function, BTF_KIND_FUNC);

		if (entry && match->address && !match->ambiguous && !match->has_namesake)
			map_put(&namesakes->placed, (uintptr_t)entry, (void *)match);
	}
}

/* The matches of a glob tend to lie together, and their addresses are known. */
static bool is_among_matches(struct namesakes *namesakes, const struct btf_index *index,
			     const struct btf_entry *entry, uint64_t address)
{
	size_t at = entry - index->entries;

	if (!namesakes->placed.count)
		place_matches(namesakes);
	for (size_t i = at - min_u64(at, NEAR_NEIGHBOURS);
	     i <= at + NEAR_NEIGHBOURS && i < index->count; i++) {
		const struct match *other = map_get(&namesakes->placed,
						    (uintptr_t)&index->entries[i]);

		if (i != at && other && vouches_for(other->address, i < at, address))
			return true;
	}
	return false;
}

/* Asks the module where the functions are that lie within @reach of it in BTF. */
static bool is_among_neighbours(struct catalog *catalog, const struct btf_index *index,
				const struct btf_entry *entry, const struct match *match,
				size_t reach)
{
	size_t at = entry - index->entries, first = at - min_u64(at, reach);
	size_t count = min_u64(at + reach + 1, index->count) - first;
	struct check *answers[2 * NEIGHBOURS + 1] = {};
	struct checks checks = {};
	bool among = false;

	for (size_t i = 0; i < count; i++)
		if (first + i != at && index->entries[first + i].kind == BTF_KIND_FUNC)
			answers[i] = checks_get(&checks, match->module ?: VMLINUX,
						index->entries[first + i].name, 0);
	if (!checks_run(&checks, catalog->channel))
		for (size_t i = 0; i < count && !among; i++)
			among = answers[i] && answers[i]->count == 1 &&
				vouches_for(answers[i]->matches->address, first + i < at,
					    match->address);
	checks_free(&checks);
	return among;
}

static bool is_surely_in_place(struct namesakes *namesakes, const struct btf_entry *entry,
			       const struct match *match)
{
	const struct btf_index *index = types_index(namesakes->types, match->module);
	struct catalog *catalog = namesakes->search->catalog;

	if (catalog->symbols.count || namesakes->search->count > MANY_FUNCTIONS)
		return false;
	if (is_among_matches(namesakes, index, entry, match->address))
		return true;
	if (++namesakes->questions > QUESTIONS_MOST)
		return false;
	return is_among_neighbours(catalog, index, entry, match, NEAR_NEIGHBOURS) ||
	       is_among_neighbours(catalog, index, entry, match, NEIGHBOURS);
}

static bool read_table(struct types *types, const char *module, struct symbols *symbols)
{
	if (!module)
		return kernel_table_read(symbols);
	return module_table_read(symbols, types_index(types, NULL)->btf, module);
}

/* Writing out /proc/kallsyms takes the kernel several times as long as a launch, so it comes last. */
static void learn_order(struct namesakes *namesakes, const struct match *match)
{
	struct catalog *catalog = namesakes->search->catalog;
	struct symbols listed = {};
	const struct symbols *symbols = &listed;

	if (match->module && !match->address)
		symbols = &module_get(&catalog->modules, match->module, catalog->files)->functions;
	else if (catalog->symbols.count || !read_table(namesakes->types, match->module, &listed))
		symbols = catalog_symbols(catalog);
	if (symbols)
		types_learn_order(namesakes->types, match->module, symbols);
	symbols_free(&listed);
}

static bool is_misplaced(struct namesakes *namesakes, const struct btf_entry *entry,
			 const struct match *match)
{
	if (!types_know_order(namesakes->types, match->module)) {
		if (match->address && is_surely_in_place(namesakes, entry, match))
			return false;
		learn_order(namesakes, match);
	}
	return types_misplaced(namesakes->types, match->module, match->function);
}

static enum dwarf_verdict ask_dwarf(struct catalog *catalog, const struct btf *btf,
				    const struct btf_entry *entry, const char *module)
{
	struct image *image = debug_image_if_asked(&catalog->debug, module);

	return image ? dwarf_check(image, btf, entry) : DWARF_UNKNOWN;
}

bool has_inlined_namesake(struct namesakes *namesakes, const struct match *match)
{
	const struct btf_index *index = types_index(namesakes->types, match->module);
	const struct btf_entry *entry = btf_index_find(index, match->function, BTF_KIND_FUNC);
	enum dwarf_verdict verdict = DWARF_UNKNOWN;
	bool misplaced;

	if (!entry)
		return false;
	misplaced = is_misplaced(namesakes, entry, match);
	if (misplaced || namesakes->search->count <= MANY_FUNCTIONS)
		verdict = ask_dwarf(namesakes->search->catalog, index->btf, entry, match->module);
	return verdict == DWARF_UNKNOWN ? misplaced : verdict == DWARF_DIFFERS;
}

void namesakes_free(struct namesakes *namesakes)
{
	map_free(&namesakes->placed, NULL);
}
